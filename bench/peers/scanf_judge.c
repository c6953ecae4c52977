/* The usual contest solution to misere Nim. */
#include <stdio.h>

int main(void) {
    int cases, count, size;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf("%d", &count) == 1) {
        int nim_sum = 0, above_one = 0;
        while (count-- && scanf("%d", &size) == 1) {
            nim_sum ^= size;
            above_one |= size > 1;
        }
        puts((above_one ? nim_sum != 0 : nim_sum == 0) ? "Yamato_Saikou!" : "Meidikeji_Shijiediyi!");
    }
    return 0;
}
