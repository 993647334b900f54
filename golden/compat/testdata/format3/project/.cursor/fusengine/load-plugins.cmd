@rem 2>/dev/null; # Written by hookproof. cmd skips the lines that start with @rem; sh finds no such command, and runs the rest.
@rem 2>/dev/null; if [ -x "${0%/*}/load-plugins" ]; then "${0%/*}/load-plugins" "$@"; case $? in 0) exit 0 ;; 1) exit 1 ;; esac; fi
@rem 2>/dev/null; if command -v hookproof >/dev/null 2>&1; then hookproof load-plugins "$@" || exit 1; exit 0; fi
@rem 2>/dev/null; echo "The plugins of this project need hookproof. Put it on PATH, or run 'hookproof repair' here once." >&2; exit 1
@setlocal
@set "loader="
@for %%p in (hookproof.cmd hookproof.exe) do @if not "%%~$PATH:p"=="" set "loader=%%~$PATH:p"
@set "verb=load-plugins"
@if exist "%~dp0load-plugins.exe" set "loader=%~dp0load-plugins.exe" & set "verb="
@if not defined loader (echo The plugins of this project need hookproof. Put it on PATH, or run 'hookproof repair' here once.>&2& exit /b 1)
@"%loader%" %verb% %*
@if "%errorlevel%"=="0" exit /b 0
@exit /b 1
