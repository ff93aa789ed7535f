@echo off
rem Runs Skipstone from this checkout, building it the first time.
rem After changing a source, run: mvn -DskipTests package
setlocal
set "LAUNCHER=%~dp0cli\target\skipstone\bin\skipstone.cmd"
if not exist "%LAUNCHER%" (
  echo Building Skipstone... 1>&2
  call mvn --batch-mode --quiet --file "%~dp0pom.xml" --projects cli --also-make -DskipTests -Dmaven.test.skip -Dquick package <nul 1>&2 || exit /b 1
)
"%LAUNCHER%" %*
