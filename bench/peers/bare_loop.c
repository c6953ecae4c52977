/* The floor for logged games: random misere Nim with no checks and no grading, writing the same lines.
 * Usage: bare_loop GAMES HEAP... > log */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PUT(text) (memcpy(out, text, sizeof(text) - 1), out += sizeof(text) - 1)

static char buffer[1 << 19];

static inline uint32_t below(uint32_t bound) {
    static uint64_t state = 42;
    state += 0x9e3779b97f4a7c15u;
    __uint128_t product = (__uint128_t)state * (state ^ 0xd1b54a32d192ed03u);
    return (uint64_t)(uint32_t)(product >> 64 ^ product) * bound >> 32;
}

static inline char *put_number(char *out, uint64_t number) {
    char digits[20];
    int count = 0;
    do digits[count++] = '0' + number % 10;
    while (number /= 10);
    while (count) *out++ = digits[--count];
    return out;
}

int main(int argc, char **argv) {
    uint32_t start[64], heaps[64], all_stones = 0, nim_sum = 0;
    int count = argc - 2;
    char middle[1024], *out = middle;
    if (count < 1 || count > 64) return 2;
    PUT(",\"rules\":\"nim\",\"play\":\"misere\",\"start\":[");
    for (int i = 0; i < count; i++) {
        all_stones += start[i] = atoi(argv[i + 2]);
        nim_sum ^= start[i];
        out = put_number(out, start[i]);
        *out++ = i + 1 < count ? ',' : ']';
    }
    out += sprintf(out, ",\"outcome\":\"%c\",\"players\":[", nim_sum ? 'N' : 'P');
    size_t middle_length = out - middle;

    out = buffer;
    for (uint64_t game = 0, games = atoll(argv[1]); game < games; game++) {
        PUT("{\"v\":1,\"run\":\"000000000000\",\"seed\":42,\"round\":");
        out = put_number(out, game / 2);
        PUT(",\"game\":");
        out = put_number(out, game);
        memcpy(out, middle, middle_length);
        out += middle_length;
        if (game % 2) PUT("\"b\",\"a\""); else PUT("\"a\",\"b\"");
        PUT("],\"expect_perfect\":[false,false],\"moves\":[");
        memcpy(heaps, start, count * sizeof *heaps);
        int seat = 0;
        for (uint32_t stones = all_stones; stones; seat ^= 1) {
            uint32_t take = below(stones), heap = 0;
            while (take >= heaps[heap]) take -= heaps[heap++];
            heaps[heap] -= ++take;
            stones -= take;
            *out++ = '[';
            out = put_number(out, heap);
            *out++ = ',';
            out = put_number(out, take);
            PUT("],");
        }
        out--;
        PUT("],\"winner\":");
        *out++ = '0' + seat;
        PUT(",\"end\":\"played\"}\n");
        if (out - buffer > 1 << 18 || game + 1 == games) {
            if (write(1, buffer, out - buffer) != out - buffer) return 1;
            out = buffer;
        }
    }
    return 0;
}
