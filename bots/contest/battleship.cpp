// A right solution of "Who is the strongest battleship", which is misère Nim.

#include <cstdio>

int main() {
    int cases = 0;
    std::scanf("%d", &cases);
    while (cases-- > 0) {
        int heaps = 0;
        std::scanf("%d", &heaps);
        int nim_sum = 0;
        int large_heaps = 0;
        for (int heap = 0; heap < heaps; heap++) {
            int size = 0;
            std::scanf("%d", &size);
            nim_sum ^= size;
            large_heaps += size > 1;
        }
        // Among heaps of one stone the usual rule is reversed, since the last stone loses.
        bool first_wins = large_heaps > 0 ? nim_sum != 0 : nim_sum == 0;
        std::puts(first_wins ? "Yamato_Saikou!" : "Meidikeji_Shijiediyi!");
    }
}
