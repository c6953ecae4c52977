/* Perfect Nim for protocol = "text". Build it with: cc -O2 -o perfect perfect.c */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int heaps[10000];

int main(void) {
    const char *play = getenv("NIM_PLAY");
    int is_misere = play && strcmp(play, "misere") == 0;
    int count;
    while (scanf("%d", &count) == 1 && count <= 10000) {
        int nim_sum = 0, above_one = 0, ones = 0, largest = 0;
        for (int i = 0; i < count; i++) {
            if (scanf("%d", &heaps[i]) != 1) return 1;
            nim_sum ^= heaps[i];
            above_one += heaps[i] > 1;
            ones += heaps[i] == 1;
            if (heaps[i] > heaps[largest]) largest = i;
        }

        int heap = largest, keep = heaps[largest] - 1;
        if (is_misere && above_one == 1) {
            keep = 1 - ones % 2; /* The endgame: leave an odd number of heaps of 1. */
        } else {
            for (int i = 0; i < count; i++) {
                if ((heaps[i] ^ nim_sum) < heaps[i]) {
                    heap = i;
                    keep = heaps[i] ^ nim_sum;
                }
            }
        }
        printf("%d %d\n", heap, heaps[heap] - keep);
        fflush(stdout); /* Without this the reply would wait in a buffer. */
    }
    return 0;
}
