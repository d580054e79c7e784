#include "launch.h"

#include "buffer.h"
#include "text_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BOM TEXT_BYTE_ORDER_MARK

enum { HEAD_SIZE = 256 };

static const char *const by_suffix[][2] = {{".py", "python3"}, {".js", "node"}, {".mjs", "node"},
                                           {".rb", "ruby"},    {".pl", "perl"}, {".lua", "lua"},
                                           {".sh", "bash"}};

bool launch_is_file(const char *command) {
    struct stat status;
    return stat(command, &status) == 0 && S_ISREG(status.st_mode);
}

bool launch_is_missing(const char *command) {
    static const char shell_syntax[] = "|&;<>()$`\\\"'*?[#~=!{\n";
    if (launch_is_file(command) || strpbrk(command, shell_syntax)) return false;
    /* Only the shell knows its own words. */
    pid_t shell = fork();
    if (shell == 0) {
        execl("/bin/sh", "sh", "-c", "set -- $0; command -v -- \"$1\" >/dev/null", command, NULL);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    return shell > 0 && waitpid(shell, &status, 0) == shell && status != 0;
}

static void read_head(const char *path, char head[HEAD_SIZE]) {
    FILE *file = fopen(path, "r");
    if (!file || !fgets(head, HEAD_SIZE, file)) *head = '\0';
    if (file) fclose(file);
}

static char *find_by_suffix(const char *path, char head[HEAD_SIZE]) {
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(by_suffix); i++) {
        if (strcasecmp(suffix, by_suffix[i][0]) != 0) continue;
        snprintf(head, HEAD_SIZE, "%s", by_suffix[i][1]);
        return head;
    }
    return NULL;
}

/* What follows #!, or stands in for it, in `head`. NULL if the file is no script. */
static char *find_interpreter(const char *path, char head[HEAD_SIZE]) {
    read_head(path, head);
    char *line = head + (strncmp(head, BOM, strlen(BOM)) == 0 ? strlen(BOM) : 0);
    if (strncmp(line, "#!", 2) == 0) {
        size_t end = strcspn(line, "\r\n");
        while (line[end - 1] == ' ' || line[end - 1] == '\t') end--;
        line[end] = '\0';
        return line + 2 + strspn(line + 2, " \t");
    }
    return find_by_suffix(path, head);
}

bool launch_knows_file(const char *path) {
    char head[HEAD_SIZE];
    return find_interpreter(path, head) || strncmp(head, "\177ELF", 4) == 0;
}

static bool is_shell(const char *interpreter) {
    size_t length = strlen(interpreter);
    return length >= 2 && strcmp(interpreter + length - 2, "sh") == 0;
}

/* A shell trips on CRLF and on a BOM, so it is given such a script's clean text. NULL for others.
 */
static char *clean_for_shell(const char *path) {
    char head[HEAD_SIZE];
    struct text_file file;
    struct text_problem problem;
    read_head(path, head);
    bool trips = strchr(head, '\r') || (unsigned char)*head >= 0x80;
    if (!trips || !text_file_open(&file, path, &problem)) return NULL;
    return file.text + text_blank_span(file.text);
}

/* `line` is changed to hold only the interpreter. */
static void interpret(char *line, char *path) {
    char *gap = line + strcspn(line, " \t"), *argument = gap + strspn(gap, " \t");
    char *words[6] = {line}, **next = words + 1;
    if (*argument) *next++ = argument;
    *gap = '\0';
    char *text = is_shell(line) || is_shell(argument) ? clean_for_shell(path) : NULL;
    if (text) {
        *next++ = "-c";
        *next++ = text;
    }
    *next = path;
    /* Past env, which would hide that the interpreter is missing. */
    bool only_finds = strcmp(line, "/usr/bin/env") == 0 && *argument && *argument != '-';
    execvp(words[only_finds], words + only_finds);
    if (only_finds) memmove(line, argument, strlen(argument) + 1);
}

void launch(const char *command, char *cause, size_t size) {
    char head[HEAD_SIZE], path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", *command == '/' ? "" : "./", command);
    bool is_file = launch_is_file(command);
    char *interpreter = is_file ? find_interpreter(command, head) : NULL;
    /* Forgetting to flush is a first bot's commonest mistake. */
    setenv("PYTHONUNBUFFERED", "1", 0);
    if (interpreter) {
        interpret(interpreter, path);
        /* A #! line often names a place on its author's machine. */
        if (errno == ENOENT && find_by_suffix(path, head)) interpret(interpreter = head, path);
    } else if (is_file) {
        execv(path, (char *[]){path, NULL});
    } else {
        execv("/bin/sh", (char *[]){"sh", "-c", (char *)command, NULL});
    }
    int error = errno;
    const char *why = strerror(error);
    if (is_file && !interpreter && error == EACCES) why = "it needs chmod +x";
    if (is_file && !launch_knows_file(command) && (error == EACCES || error == ENOEXEC))
        why = "it has no #! line, and is not compiled for this system";
    snprintf(cause, size, "cannot start %.100s: %s", interpreter ? interpreter : command, why);
}
