/* A bot for protocol = "text" that costs next to nothing: it takes one stone from the first heap that has any.
 * Like a bot that knows nothing of batches, it writes each reply by itself. It needs 10 heaps or fewer. */
#include <unistd.h>

int main(void) {
    static char requests[1 << 16];
    char reply[] = "? 1\n";
    int heap = -1, chosen = -1;
    for (ssize_t length; (length = read(0, requests, sizeof requests)) > 0;) {
        for (char *next = requests; next < requests + length; next++) {
            if (*next == ' ') {
                heap++;
            } else if (*next == '\n') {
                reply[0] = '0' + chosen;
                if (write(1, reply, 4) != 4) return 1;
                heap = chosen = -1;
            } else if (*next != '0' && chosen < 0) {
                chosen = heap;
            }
        }
    }
    return 0;
}
