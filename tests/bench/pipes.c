/* The arena's peer: two programs joined by bare pipes.
 *
 *   bench-pipes                              plays its first legal move, as a league's entrant
 *   bench-pipes GAMES MOVES STATE YOUR_TURN  starts two of those for each game, and sends them
 *                                            these lines as often as the arena would */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LEGAL "\"legal\":[\""

struct player {
    FILE *input, *output;
};

static int play(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *legal = strstr(line, LEGAL);
        if (!legal) continue;
        legal += strlen(LEGAL);
        printf("%.*s\n", (int)strcspn(legal, "\""), legal);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}

static struct player start(const char *program, int seat) {
    static char buffers[2][1 << 16];
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0) exit(EXIT_FAILURE);
    if (fork() == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execl(program, program, NULL);
        _exit(EXIT_FAILURE);
    }
    close(input[0]);
    close(output[1]);
    struct player player = {fdopen(input[1], "w"), fdopen(output[0], "r")};
    setvbuf(player.input, buffers[seat], _IOFBF, sizeof buffers[seat]);
    return player;
}

int main(int argc, char **argv) {
    if (argc != 5) return play();
    for (long games = strtol(argv[1], NULL, 10); games > 0; games--) {
        struct player players[] = {start(argv[0], 0), start(argv[0], 1)};
        for (long moves = strtol(argv[2], NULL, 10); moves > 0; moves--) {
            char answer[64];
            const struct player *mover = &players[moves % 2];
            fprintf(mover->input, "%s\n%s\n%s\n", argv[3], argv[3], argv[4]);
            fflush(mover->input);
            if (!fgets(answer, sizeof answer, mover->output)) return EXIT_FAILURE;
        }
        for (int seat = 0; seat < 2; seat++) {
            fclose(players[seat].input);
            fclose(players[seat].output);
            wait(NULL);
        }
    }
    puts("done");
    return EXIT_SUCCESS;
}
