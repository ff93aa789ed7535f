package dev.skipstone.bench.sigma;

import dev.skipstone.Skipstone;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Made-up launches of Windows processes, with Sysmon's field names. Nearly every command line is
 * different, and one event in 200 is put together from the values of a rule.
 */
final class ProcessEvents {
  private static final String SYSTEM = "C:\\Windows\\System32\\";

  /**
   * A directory, a program, its description and its arguments, in which # stands for random text.
   */
  private static final List<List<String>> ORDINARY =
      List.of(
          List.of(
              SYSTEM, "svchost.exe", "Host Process for Windows Services", "-k netsvcs -p -s Svc_#"),
          List.of(SYSTEM, "conhost.exe", "Console Window Host", "0xffffffff -ForceV1"),
          List.of(
              SYSTEM,
              "cmd.exe",
              "Windows Command Processor",
              "/d /c \"C:\\Build\\jobs\\#\\compile.bat\" Release x64"),
          List.of(
              SYSTEM + "WindowsPowerShell\\v1.0\\",
              "powershell.exe",
              "Windows PowerShell",
              "-NonInteractive -File D:\\Ops\\inventory.ps1 -RunId #"),
          List.of(
              SYSTEM,
              "rundll32.exe",
              "Windows host process (Rundll32)",
              SYSTEM + "shell32.dll,SHCreateLocalServerRunDll {#} -Embedding"),
          List.of(SYSTEM, "taskhostw.exe", "Host Process for Windows Tasks", "{#}"),
          List.of(SYSTEM, "dllhost.exe", "COM Surrogate", "/Processid:{#}"),
          List.of(
              SYSTEM,
              "reg.exe",
              "Registry Console Tool",
              "query HKCU\\Software\\Example\\# /v Version"),
          List.of(
              SYSTEM,
              "schtasks.exe",
              "Task Scheduler Configuration Tool",
              "/query /tn Maintenance-#"),
          List.of(SYSTEM, "msiexec.exe", "Windows installer", "-Embedding #"),
          List.of(
              "C:\\Program Files\\Google\\Chrome\\Application\\",
              "chrome.exe",
              "Google Chrome",
              "--type=renderer --lang=en-US --device-scale-factor=1 --num-raster-threads=4 --field-trial-handle=# /prefetch:1"),
          List.of(
              "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\",
              "msedge.exe",
              "Microsoft Edge",
              "--type=utility --utility-sub-type=network.mojom.NetworkService --mojo-platform-channel-handle=#"),
          List.of(
              "C:\\Program Files\\Microsoft Office\\root\\Office16\\",
              "WINWORD.EXE",
              "Microsoft Word",
              "/n \"D:\\Shared\\Reports\\#.docx\""),
          List.of("C:\\Program Files\\Git\\cmd\\", "git.exe", "Git for Windows", "show --stat #"),
          List.of(
              "C:\\Program Files\\Java\\jdk-17\\bin\\",
              "java.exe",
              "Java Platform SE binary",
              "-Xmx2g -cp D:\\Apps\\lib\\app.jar com.example.Main --job #"));

  private ProcessEvents() {}

  /** Writes a Parquet file. The same conditions and size give the same rows. */
  static void write(Skipstone db, String path, long rows, Collection<String> conditions) {
    db.execute(
        """
        COPY (
          SELECT id,
            CASE WHEN odd THEN 'C:\\Tools' || list_extract(?, rule) ELSE program[1] || program[2] END AS Image,
            CASE WHEN odd THEN list_extract(?, rule) || ' ' || noise
              ELSE '"' || program[1] || program[2] || '" ' || replace(program[4], '#', noise) END AS CommandLine,
            program[2] AS OriginalFileName, program[3] AS Description, program[3] || ' Suite' AS Product,
            'Example Corporation' AS Company, '10.0.' || id %% 7 AS FileVersion,
            'MD5=' || md5(program[2] || id %% 50) || ',SHA256=' || sha256(program[2] || id %% 50) AS Hashes,
            list_extract(['C:\\Windows\\explorer.exe', 'C:\\Windows\\System32\\services.exe', 'C:\\Windows\\System32\\svchost.exe', 'C:\\Agent\\agent.exe'], 1 + dice %% 4) AS ParentImage,
            'parent.exe --session ' || dice %% 3000 AS ParentCommandLine,
            'CORP\\user' || dice %% 500 AS "User", 'CORP\\user' || dice %% 500 AS ParentUser,
            'D:\\Work\\project' || dice %% 200 AS CurrentDirectory, '0x' || hex(100000 + dice %% 5000) AS LogonId,
            list_extract(['Medium', 'Medium', 'High', 'System'], 1 + dice // 4 %% 4) AS IntegrityLevel
          FROM (
            SELECT range AS id, hash(range, 1) AS dice, hash(range, 2) %% 200 = 0 AS odd, 1 + hash(range, 3) %% %d AS rule,
              lower(hex(hash(range, 4))) AS noise, list_extract(?, 1 + hash(range, 5) %% %d) AS program
            FROM range(%d))
        ) TO '%s' (FORMAT parquet, ROW_GROUP_SIZE 61440)"""
            .formatted(conditions.size(), ORDINARY.size(), rows, path.replace("'", "''")),
        conditions.stream().map(sql -> values(sql, "Image", 1)).toList(),
        conditions.stream().map(sql -> values(sql, "CommandLine", 4)).toList(),
        ORDINARY);
  }

  private static String values(String condition, String column, int most) {
    return String.join(
        " ",
        Pattern.compile("lower\\(\"" + column + "\"\\), '([^']*)'")
            .matcher(condition)
            .results()
            .limit(most)
            .map(value -> value.group(1))
            .toList());
  }
}
