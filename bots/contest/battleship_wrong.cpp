// A wrong solution of "Who is the strongest battleship". It passes the problem's sample and nearly every random case.
// `runner judge --check` finds the mistake: it looks only at the last heap to see whether any is large.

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
            large_heaps = size > 1;
        }
        // Among heaps of one stone the usual rule is reversed, since the last stone loses.
        bool first_wins = large_heaps > 0 ? nim_sum != 0 : nim_sum == 0;
        std::puts(first_wins ? "Yamato_Saikou!" : "Meidikeji_Shijiediyi!");
    }
}
