#include "miner/document/terminal.h"

#include "core/base/text.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

bool wants_colour(FILE *out) {
    const char *refused = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    return isatty(fileno(out)) && !(refused && *refused) && !(kind && strcmp(kind, "dumb") == 0);
}

/* Of one printable UTF-8 character. */
static size_t columns_of(const char *character, size_t length) {
    static locale_t utf8;
    if (length == 1) {
        return 1;
    }
    if (!utf8 && !(utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL))) {
        return 2;
    }
    locale_t previous = uselocale(utf8);
    wchar_t wide = 0;
    mbstate_t state = {0};
    int width = mbrtowc(&wide, character, length, &state) == length ? wcwidth(wide) : -1;
    uselocale(previous);
    return width < 0 ? 2 : (size_t)width;
}

static size_t word_columns(const char *word) {
    size_t columns = 0;
    for (size_t length; *word != ' ' && (length = printable_length(word)); word += length) {
        columns += columns_of(word, length);
    }
    return columns;
}

size_t terminal_columns(const char *text) {
    size_t columns = 0;
    for (size_t length; (length = printable_length(text)); text += length) {
        columns += columns_of(text, length);
    }
    return columns;
}

static size_t width_of(Terminal *terminal) {
    enum { FEWEST_COLUMNS = 40, MOST_COLUMNS = 100 };
    if (terminal->width == 0) {
        struct winsize window = {0};
        bool is_terminal = ioctl(fileno(terminal->out), TIOCGWINSZ, &window) == 0;
        size_t width = is_terminal && window.ws_col > 0 ? window.ws_col : MOST_COLUMNS;
        width = width < MOST_COLUMNS ? width : MOST_COLUMNS;
        terminal->width = width > FEWEST_COLUMNS ? width : FEWEST_COLUMNS;
    }
    return terminal->width;
}

static void wrap(Terminal *terminal) {
    (void)fprintf(terminal->out, "\n%*s", (int)terminal->indent, "");
    terminal->column = terminal->indent;
}

static void write_wrapped(Terminal *terminal, const char *text) {
    for (size_t length; (length = printable_length(text)); text += length) {
        if (*text == ' ') {
            size_t spaces = strspn(text, " ");
            size_t word = word_columns(text + spaces);
            if (terminal->column + spaces + word > width_of(terminal) &&
                terminal->indent + word <= width_of(terminal)) {
                wrap(terminal);
                length = spaces;
                continue;
            }
        }
        size_t columns = columns_of(text, length);
        if (terminal->column + columns > width_of(terminal)) {
            wrap(terminal);
        }
        (void)fwrite(text, 1, length, terminal->out);
        terminal->column += columns;
    }
}

void terminal_print(Terminal *terminal, Style style, const char *text) {
    static const char *const codes[] = {"", "1", "2", "1;32", "33", "1;31", "1", "2"};
    bool styled = terminal->colour && style != STYLE_PLAIN;
    if (styled) {
        (void)fprintf(terminal->out, "\033[%sm", codes[style]);
    }
    write_wrapped(terminal, text);
    (void)fputs(styled ? "\033[0m" : "", terminal->out);
}

void terminal_indent(Terminal *terminal, size_t column) {
    size_t most = width_of(terminal) * 3 / 4;
    for (; terminal->column < column && terminal->column < most; terminal->column++) {
        (void)fputc(' ', terminal->out);
    }
    terminal->indent = column < most ? column : most;
}

void terminal_newline(Terminal *terminal) {
    (void)fputc('\n', terminal->out);
    terminal->column = 0;
    terminal->indent = 0;
}
