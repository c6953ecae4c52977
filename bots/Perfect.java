// Perfect Nim, in normal and misere play, over the text protocol.
// In a config: build = "javac Perfect.java", command = "java Perfect" and protocol = "text".

import java.util.Scanner;

public class Perfect {
    /** Returns the heap and how many to take. */
    static int[] choose(int[] heaps, boolean isMisere) {
        int largest = 0, large = 0, ones = 0, nimSum = 0;
        for (int heap = 0; heap < heaps.length; heap++) {
            if (heaps[heap] > heaps[largest]) largest = heap;
            if (heaps[heap] > 1) large++;
            if (heaps[heap] == 1) ones++;
            nimSum ^= heaps[heap];
        }
        if (isMisere && large == 1) {
            // The endgame: leave an odd number of heaps of 1.
            return new int[] {largest, heaps[largest] - (1 - ones % 2)};
        }
        for (int heap = 0; heap < heaps.length; heap++) {
            int target = heaps[heap] ^ nimSum;
            if (target < heaps[heap]) return new int[] {heap, heaps[heap] - target};
        }
        return new int[] {largest, 1};
    }

    public static void main(String[] arguments) {
        boolean isMisere = "misere".equals(System.getenv("NIM_PLAY"));
        Scanner input = new Scanner(System.in);
        while (input.hasNextInt()) {
            int[] heaps = new int[input.nextInt()];
            for (int heap = 0; heap < heaps.length; heap++) heaps[heap] = input.nextInt();
            int[] move = choose(heaps, isMisere);
            System.out.println(move[0] + " " + move[1]);
        }
    }
}
