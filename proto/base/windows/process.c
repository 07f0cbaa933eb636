#include "proto/base/process.h"

#include "proto/base/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>

/* libuv's number for the closing of the console. */
enum { CONSOLE_CLOSED = 1 };

const int wg_ending_signals[WG_ENDING_SIGNALS] = {SIGINT, SIGBREAK, CONSOLE_CLOSED};
const int wg_draining_signal = 0;

static UINT former_code_page;
static const char *unfinished;

static void restore_console(void)
{
    SetConsoleOutputCP(former_code_page);
}

/* Were one left closed, the next file would take its number, and the log would go there. */
static void prepare_streams(void)
{
    for (int stream = 0; stream <= 2; stream++)
        if (_get_osfhandle(stream) == -1)
            _open("NUL", _O_RDONLY);
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
    _setmode(2, _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

/* Those that `main` gets have lost every character that the user's code page lacks. */
char **wg_process_start(char **arguments)
{
    prepare_streams();
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
    for (int i = 0; arguments && i < count; i++) {
        size_t size = 3 * wcslen(wide[i]) + 1;
        if (!(arguments[i] = malloc(size)) || !wg_narrow(wide[i], arguments[i], size))
            arguments = NULL;
    }
    LocalFree(wide);
    if (arguments)
        return arguments;
    fputs("cannot read the command line: it is not valid Unicode, or memory has run out\n", stderr);
    exit(1);
}

static void CALLBACK on_time_out(void *unused, BOOLEAN fired)
{
    (void)unused;
    (void)fired;
    TerminateProcess(GetCurrentProcess(), ERROR_TIMEOUT);
}

bool wg_process_limit(size_t seconds, size_t bytes)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    HANDLE timer;
    DWORD wait_ms = seconds < INT32_MAX / 1000 ? (DWORD)seconds * 1000 : INT32_MAX;
    if (!CreateTimerQueueTimer(&timer, NULL, on_time_out, NULL, wait_ms, 0, WT_EXECUTEONLYONCE))
        return false;
    if (bytes == 0)
        return true;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY, .ProcessMemoryLimit = bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    return job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
           AssignProcessToJobObject(job, GetCurrentProcess());
}

void wg_process_become_daemon(size_t cache_bytes, size_t workers)
{
    (void)cache_bytes, (void)workers;
}

bool wg_has_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool wg_signal_may_reload(int number)
{
    return number == SIGBREAK;
}

/* The next handler ends the process. */
static BOOL WINAPI remove_unfinished(DWORD event)
{
    (void)event;
    wg_file_remove(unfinished);
    return FALSE;
}

void wg_remove_when_ended(const char *path)
{
    unfinished = path;
    SetConsoleCtrlHandler(remove_unfinished, TRUE);
}

wg_status wg_supervisor_tell(const char *notice, wg_error *error)
{
    (void)notice;
    return error->status;
}
