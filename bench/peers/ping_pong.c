/* The floor for external bots: two processes passing a short line to and fro over pipes.
 * Usage: ping_pong ROUND_TRIPS */
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int requests[2], replies[2];
    char line[64];
    if (argc != 2 || pipe(requests) || pipe(replies)) return 2;
    if (fork() == 0) {
        close(requests[1]);
        while (read(requests[0], line, sizeof line) > 0 && write(replies[1], "2 11\n", 5) == 5) {}
        return 0;
    }
    for (long left = atol(argv[1]); left > 0; left--) {
        if (write(requests[1], "4 7 9 12 15\n", 12) != 12 || read(replies[0], line, sizeof line) != 5) return 1;
    }
    return 0;
}
