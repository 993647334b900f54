/* Stands in for PowerShell, as a replay calls it. From the script, which is the last argument, it takes the
 * payload's file and the hook's command, and has cmd run the one with the other as its input. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int wmain(int argc, wchar_t **argv)
{
    const wchar_t *before_file = L"-LiteralPath '", *before_command = L"' | & { $input | ";
    wchar_t *file = wcsstr(argv[argc - 1], before_file), *command = wcsstr(argv[argc - 1], before_command);
    wchar_t *end = wcsstr(argv[argc - 1], L"; $global:ok");
    if (!file || !command || !end)
        return 1;
    *command = *end = L'\0';
    file += wcslen(before_file);
    command += wcslen(before_command);
    for (wchar_t *c = command; *c && *c != L' '; c++)
        if (*c == L'/')
            *c = L'\\';
    wchar_t line[4096];
    swprintf(line, sizeof line / sizeof *line, L"%ls <\"%ls\"", command, file);
    return _wsystem(line);
}
