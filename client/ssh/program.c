#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <termcap.h>
#include <unistd.h>
#include <utmp.h>

enum {
    MAX_COLUMNS = 1000,
    MAX_ROWS = 300,
    MAX_ARGUMENTS = 2 * CLI_MAX_GIVEN + CLI_MAX_WORDS + 4, /* More than the client accepts. */
    MAX_VARIABLES = 16,
    LINGER_MS = 2000,
    LINGER_STEP_MS = 2,
    EXIT_CANNOT_RUN = 127,
    EXIT_BY_SIGNAL = 128,
};

void terminal_set_type(struct terminal *terminal, const char *type) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-._";
    bool known = *type && strlen(type) < sizeof terminal->type && !type[strspn(type, letters)] &&
                 tgetent(NULL, type) == 1;
    snprintf(terminal->type, sizeof terminal->type, "%s", known ? type : "xterm-256color");
}

static unsigned short at_most(int value, int limit) {
    return (unsigned short)(value < 0 || value > limit ? limit : value);
}

void terminal_set_size(struct terminal *terminal, int columns, int rows) {
    terminal->size = (struct winsize){.ws_col = at_most(columns, MAX_COLUMNS),
                                      .ws_row = at_most(rows, MAX_ROWS)};
}

/* `ours` and `theirs` start as -1, and keep what was opened even on failure. */
static bool open_streams(const struct terminal *terminal, int ours[3], int theirs[3]) {
    if (terminal->type[0]) {
        if (openpty(&ours[STDIN_FILENO], &theirs[0], NULL, NULL, &terminal->size) != 0)
            return false;
        ours[STDOUT_FILENO] = dup(ours[STDIN_FILENO]);
        return ours[STDOUT_FILENO] >= 0;
    }
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        int ends[2];
        if (pipe(ends) != 0) return false;
        ours[stream] = ends[stream == STDIN_FILENO];
        theirs[stream] = ends[stream != STDIN_FILENO];
    }
    return true;
}

/* There is no shell to come back from Ctrl-Z. */
static bool take_terminal(int fd) {
    struct termios modes;
    if (tcgetattr(fd, &modes) != 0) return false;
    modes.c_iflag |= IUTF8;
    modes.c_cc[VSUSP] = _POSIX_VDISABLE;
    return tcsetattr(fd, TCSANOW, &modes) == 0 && login_tty(fd) == 0;
}

static bool take_pipes(const int theirs[3]) {
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (dup2(theirs[stream], stream) < 0) return false;
    return true;
}

static _Noreturn void become_client(const struct account *account, const struct terminal *terminal,
                                    const char *command) {
    char *rest = strdup(command), *arguments[MAX_ARGUMENTS + 1] = {"meadow", VISITOR_SWITCH};
    char *word = cli_take_word(&rest);
    if (word && strcasecmp(word, "meadow") == 0) word = cli_take_word(&rest);
    for (size_t count = 2; word && count < MAX_ARGUMENTS; word = cli_take_word(&rest))
        arguments[count++] = word;

    struct visitor visitor = account_visitor(account);
    struct buffer text = {0};
    char *variables[MAX_VARIABLES + 1] = {NULL};
    buffer_print(&text, "LANG=C.UTF-8%cTERM=%s%c", '\0', terminal->type, '\0');
    visitor_write_environment(&visitor, &text);
    for (size_t at = 0, count = 0; at < text.size && count < MAX_VARIABLES; count++) {
        variables[count] = (char *)text.data + at;
        at += strlen(variables[count]) + 1;
    }

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGHUP, SIG_DFL); /* The gateway may run under nohup. */
    closefrom(STDERR_FILENO + 1);
    execve(account->gateway->client_path, arguments, variables);
    perror("meadow-ssh: cannot run the client");
    _exit(EXIT_CANNOT_RUN);
}

bool program_start(struct program *program, const struct account *account,
                   const struct terminal *terminal, const char *command) {
    int theirs[3] = {-1, -1, -1};
    *program = (struct program){.streams = {-1, -1, -1}};
    pid_t parent = getpid(), pid = open_streams(terminal, program->streams, theirs) ? fork() : -1;
    if (pid == 0) {
        bool ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
                     (terminal->type[0] ? take_terminal(theirs[0]) : take_pipes(theirs));
        if (ready) become_client(account, terminal, command);
        _exit(EXIT_CANNOT_RUN);
    }
    if (pid < 0) cli_complain(account->gateway->cli, "cannot start a client: %s", strerror(errno));
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        if (theirs[stream] >= 0) close(theirs[stream]);
        if (pid < 0) program_close_stream(program, stream);
        if (program->streams[stream] >= 0) fcntl(program->streams[stream], F_SETFL, O_NONBLOCK);
    }
    program->pid = pid < 0 ? 0 : pid;
    return pid > 0;
}

void program_close_stream(struct program *program, int stream) {
    if (program->streams[stream] >= 0) close(program->streams[stream]);
    program->streams[stream] = -1;
}

int program_finish(struct program *program) {
    for (int stream = 0; stream <= STDERR_FILENO; stream++) program_close_stream(program, stream);
    int status = 0;
    for (int waited_ms = 0; waitpid(program->pid, &status, WNOHANG) == 0;
         waited_ms += LINGER_STEP_MS) {
        if (waited_ms == LINGER_MS) kill(program->pid, SIGKILL);
        poll(NULL, 0, LINGER_STEP_MS);
    }
    program->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
}
