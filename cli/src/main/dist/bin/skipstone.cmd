@echo off
rem Starts Skipstone. JAVA_HOME chooses the JVM, and JAVA_OPTS adds flags such as -Xmx8g.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
rem Skipstone prints UTF-8, so the console's code page changes for the run.
for /f "tokens=2 delims=:." %%p in ('chcp') do set "PAGE=%%p"
chcp 65001 <nul >nul
"%JAVA%" "@%~dp0..\lib\compiler.options" -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US ^
  -Dsun.misc.unsafe.memory.access=allow -XX:MaxRAMPercentage=50 %JAVA_OPTS% ^
  -jar "%~dp0..\lib\skipstone-cli.jar" %*
set "STATUS=%ERRORLEVEL%"
chcp %PAGE% <nul >nul
exit /b %STATUS%
