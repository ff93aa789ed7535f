# Windows events: under Event.System and Event.EventData as their XML has them, or flat as
# Winlogbeat, NXLog and others ship them. A rule's log source is a channel, and some of its ids.
strict: false
time:
  - Event.System.TimeCreated.#attributes.SystemTime
  - Event.System.TimeCreated.@SystemTime
  - Event.System.TimeCreated.SystemTime
  - Event.System.TimeCreated_attributes.SystemTime
  - Event.System.TimeCreated
  - System.TimeCreated.#attributes.SystemTime
  - System.TimeCreated.SystemTime
  - '@timestamp'
  - TimeCreated_SystemTime
  - TimeCreated.SystemTime
  - SystemTime
  - TimeCreated
  - EventTime
  - UtcTime
  - TimeGenerated
  - time
  - timestamp
signature: {EventID|exists: true, Channel|exists: true}

fields:
  '*': [Event.EventData.$, Event.UserData.*.$, Event.System.$, EventData.$, UserData.*.$, System.$, winlog.event_data.$, winlog.user_data.$, $]
  # An element with attributes has its value under #text.
  EventID: [Event.System.EventID.#text, Event.System.EventID, System.EventID.#text, System.EventID, winlog.event_id, EventID, EventCode]
  Data: [Event.EventData.Data.#text, Event.EventData.Data, EventData.Data.#text, EventData.Data, Data, Message]
  Channel: [Event.System.Channel, System.Channel, winlog.channel, Channel, LogName]
  Computer: [Event.System.Computer, System.Computer, winlog.computer_name, Computer, Hostname, ComputerName]
  Provider_Name:
    - Event.System.Provider.#attributes.Name
    - Event.System.Provider.@Name
    - Event.System.Provider.Name
    - Event.System.Provider_attributes.Name
    - System.Provider.#attributes.Name
    - System.Provider.Name
    - winlog.provider_name
    - Provider_Name
    - Provider.Name
    - ProviderName
    - SourceName
    - Provider
  Execution_ProcessID: [Event.System.Execution.#attributes.ProcessID, Event.System.Execution.@ProcessID, Event.System.Execution.ProcessID, Execution_ProcessID]
  Execution_ThreadID: [Event.System.Execution.#attributes.ThreadID, Event.System.Execution.@ThreadID, Event.System.Execution.ThreadID, Execution_ThreadID]
  Security_UserID: [Event.System.Security.#attributes.UserID, Event.System.Security.@UserID, Event.System.Security.UserID, Security_UserID]
  TimeCreated_SystemTime: [Event.System.TimeCreated.#attributes.SystemTime, Event.System.TimeCreated.@SystemTime, Event.System.TimeCreated.SystemTime, TimeCreated_SystemTime]
  Feature_Name: [Event.EventData.FeatureName, EventData.FeatureName, winlog.event_data.FeatureName, FeatureName, Feature_Name]

logsources:
  - match: {product: windows, service: sysmon}
    where: &sysmon {Channel: Microsoft-Windows-Sysmon/Operational}
    # Elastic's Sysmon module moves these to their names in the Elastic Common Schema.
    fields: &ecs
      Image: [Event.EventData.Image, EventData.Image, winlog.event_data.Image, Image, process.executable]
      SourceImage: [Event.EventData.SourceImage, EventData.SourceImage, winlog.event_data.SourceImage, SourceImage, process.executable]
      CommandLine: [Event.EventData.CommandLine, EventData.CommandLine, winlog.event_data.CommandLine, CommandLine, process.command_line]
      CurrentDirectory: [Event.EventData.CurrentDirectory, EventData.CurrentDirectory, winlog.event_data.CurrentDirectory, CurrentDirectory, process.working_directory]
      OriginalFileName: [Event.EventData.OriginalFileName, EventData.OriginalFileName, winlog.event_data.OriginalFileName, OriginalFileName, process.pe.original_file_name, file.pe.original_file_name]
      ParentImage: [Event.EventData.ParentImage, EventData.ParentImage, winlog.event_data.ParentImage, ParentImage, process.parent.executable]
      ParentCommandLine: [Event.EventData.ParentCommandLine, EventData.ParentCommandLine, winlog.event_data.ParentCommandLine, ParentCommandLine, process.parent.command_line]
      TargetFilename: [Event.EventData.TargetFilename, EventData.TargetFilename, winlog.event_data.TargetFilename, TargetFilename, file.path]
      ImageLoaded: [Event.EventData.ImageLoaded, EventData.ImageLoaded, winlog.event_data.ImageLoaded, ImageLoaded, file.path]
      PipeName: [Event.EventData.PipeName, EventData.PipeName, winlog.event_data.PipeName, PipeName, file.name]
      TargetObject: [Event.EventData.TargetObject, EventData.TargetObject, winlog.event_data.TargetObject, TargetObject, registry.path]
      QueryName: [Event.EventData.QueryName, EventData.QueryName, winlog.event_data.QueryName, QueryName, dns.question.name]
      SourceIp: [Event.EventData.SourceIp, EventData.SourceIp, winlog.event_data.SourceIp, SourceIp, source.ip]
      SourcePort: [Event.EventData.SourcePort, EventData.SourcePort, winlog.event_data.SourcePort, SourcePort, source.port]
      DestinationIp: [Event.EventData.DestinationIp, EventData.DestinationIp, winlog.event_data.DestinationIp, DestinationIp, destination.ip]
      DestinationPort: [Event.EventData.DestinationPort, EventData.DestinationPort, winlog.event_data.DestinationPort, DestinationPort, destination.port]
      DestinationHostname: [Event.EventData.DestinationHostname, EventData.DestinationHostname, winlog.event_data.DestinationHostname, DestinationHostname, destination.domain]
      Protocol: [Event.EventData.Protocol, EventData.Protocol, winlog.event_data.Protocol, Protocol, network.transport]
      User: [Event.EventData.User, EventData.User, winlog.event_data.User, {join: [user.domain, user.name], with: '\'}, User]
      Initiated:
        column: [Event.EventData.Initiated, EventData.Initiated, winlog.event_data.Initiated, Initiated, network.direction]
        cases:
          - {value: 'true', exact: true, as: ['true', egress, outbound]}
          - {value: 'false', exact: true, as: ['false', ingress, inbound]}
  - {match: {product: windows, category: process_creation}, where: {<<: *sysmon, EventID: 1}, fields: *ecs}
  - {match: {product: windows, category: file_change}, where: {<<: *sysmon, EventID: 2}, fields: *ecs}
  - {match: {product: windows, category: network_connection}, where: {<<: *sysmon, EventID: 3}, fields: *ecs}
  - {match: {product: windows, category: sysmon_status}, where: {<<: *sysmon, EventID: [4, 16]}, fields: *ecs}
  - {match: {product: windows, category: process_termination}, where: {<<: *sysmon, EventID: 5}, fields: *ecs}
  - {match: {product: windows, category: driver_load}, where: {<<: *sysmon, EventID: 6}, fields: *ecs}
  - {match: {product: windows, category: image_load}, where: {<<: *sysmon, EventID: 7}, fields: *ecs}
  - {match: {product: windows, category: create_remote_thread}, where: {<<: *sysmon, EventID: 8}, fields: *ecs}
  - {match: {product: windows, category: raw_access_thread}, where: {<<: *sysmon, EventID: 9}, fields: *ecs}
  - {match: {product: windows, category: process_access}, where: {<<: *sysmon, EventID: 10}, fields: *ecs}
  - {match: {product: windows, category: file_event}, where: {<<: *sysmon, EventID: 11}, fields: *ecs}
  - {match: {product: windows, category: registry_event}, where: {<<: *sysmon, EventID: [12, 13, 14]}, fields: *ecs}
  - {match: {product: windows, category: registry_add}, where: {<<: *sysmon, EventID: 12, EventType: CreateKey}, fields: *ecs}
  - {match: {product: windows, category: registry_delete}, where: {<<: *sysmon, EventID: 12, EventType: [DeleteKey, DeleteValue]}, fields: *ecs}
  - {match: {product: windows, category: registry_set}, where: {<<: *sysmon, EventID: 13}, fields: *ecs}
  - {match: {product: windows, category: registry_rename}, where: {<<: *sysmon, EventID: 14}, fields: *ecs}
  - {match: {product: windows, category: create_stream_hash}, where: {<<: *sysmon, EventID: 15}, fields: *ecs}
  - {match: {product: windows, category: pipe_created}, where: {<<: *sysmon, EventID: [17, 18]}, fields: *ecs}
  - {match: {product: windows, category: wmi_event}, where: {<<: *sysmon, EventID: [19, 20, 21]}, fields: *ecs}
  - {match: {product: windows, category: dns_query}, where: {<<: *sysmon, EventID: 22}, fields: *ecs}
  - {match: {product: windows, category: file_delete}, where: {<<: *sysmon, EventID: [23, 26]}, fields: *ecs}
  - {match: {product: windows, category: clipboard_capture}, where: {<<: *sysmon, EventID: 24}, fields: *ecs}
  - {match: {product: windows, category: clipboard_change}, where: {<<: *sysmon, EventID: 24}, fields: *ecs}
  - {match: {product: windows, category: process_tampering}, where: {<<: *sysmon, EventID: 25}, fields: *ecs}
  - {match: {product: windows, category: file_delete_detected}, where: {<<: *sysmon, EventID: 26}, fields: *ecs}
  - {match: {product: windows, category: file_block_executable}, where: {<<: *sysmon, EventID: 27}, fields: *ecs}
  - {match: {product: windows, category: file_block_shredding}, where: {<<: *sysmon, EventID: 28}, fields: *ecs}
  - {match: {product: windows, category: file_executable_detected}, where: {<<: *sysmon, EventID: 29}, fields: *ecs}
  - {match: {product: windows, category: sysmon_error}, where: {<<: *sysmon, EventID: 255}, fields: *ecs}

  - match: {product: windows, service: powershell}
    where: &powershell {Channel: [Microsoft-Windows-PowerShell/Operational, PowerShellCore/Operational]}
  - {match: {product: windows, category: ps_module}, where: {<<: *powershell, EventID: 4103}}
  - {match: {product: windows, category: ps_script}, where: {<<: *powershell, EventID: 4104}}
  - {match: {product: windows, service: powershell-classic}, where: &classic {Channel: Windows PowerShell}}
  - {match: {product: windows, category: ps_classic_start}, where: {<<: *classic, EventID: 400}}
  - {match: {product: windows, category: ps_classic_provider_start}, where: {<<: *classic, EventID: 600}}
  - {match: {product: windows, category: ps_classic_script}, where: {<<: *classic, EventID: 800}}

  - {match: {product: windows, service: windefend}, where: &defender {Channel: Microsoft-Windows-Windows Defender/Operational}}
  - match: {category: antivirus}
    exact: true
    where: {<<: *defender, EventID: [1006, 1007, 1008, 1009, 1010, 1011, 1012, 1017, 1018, 1019, 1115, 1116]}
    fields:
      Signature: [Event.EventData.ThreatName, EventData.ThreatName, winlog.event_data.ThreatName, ThreatName]
      Filename: [Event.EventData.Path, EventData.Path, winlog.event_data.Path, Path]

  - {match: {product: windows, service: application}, where: {Channel: Application}}
  - {match: {product: windows, service: security}, where: {Channel: Security}}
  - {match: {product: windows, service: system}, where: {Channel: System}}
  - {match: {product: windows, service: application-experience}, where: {Channel: Microsoft-Windows-Application-Experience/*}}
  - {match: {product: windows, service: applocker}, where: {Channel: Microsoft-Windows-AppLocker/*}}
  - {match: {product: windows, service: appmodel-runtime}, where: {Channel: Microsoft-Windows-AppModel-Runtime/Admin}}
  - {match: {product: windows, service: appxdeployment-server}, where: {Channel: Microsoft-Windows-AppXDeploymentServer/Operational}}
  - {match: {product: windows, service: appxpackaging-om}, where: {Channel: Microsoft-Windows-AppxPackaging/Operational}}
  - {match: {product: windows, service: bitlocker}, where: {Channel: Microsoft-Windows-BitLocker/BitLocker Management}}
  - {match: {product: windows, service: bits-client}, where: {Channel: Microsoft-Windows-Bits-Client/Operational}}
  - {match: {product: windows, service: capi2}, where: {Channel: Microsoft-Windows-CAPI2/Operational}}
  - {match: {product: windows, service: certificateservicesclient-lifecycle-system}, where: {Channel: Microsoft-Windows-CertificateServicesClient-Lifecycle-System/Operational}}
  - {match: {product: windows, service: codeintegrity-operational}, where: {Channel: Microsoft-Windows-CodeIntegrity/Operational}}
  - {match: {product: windows, service: dhcp}, where: {Channel: Microsoft-Windows-DHCP-Server/Operational}}
  - {match: {product: windows, service: diagnosis-scripted}, where: {Channel: Microsoft-Windows-Diagnosis-Scripted/Operational}}
  - {match: {product: windows, service: dns-client}, where: {Channel: [Microsoft-Windows-DNS-Client/Operational, Microsoft-Windows-DNS Client Events/Operational]}}
  - {match: {product: windows, service: dns-server}, where: {Channel: DNS Server}}
  - {match: {product: windows, service: dns-server-analytic}, where: {Channel: [Microsoft-Windows-DNS-Server/Analytical, Microsoft-Windows-DNSServer/Analytical]}}
  - {match: {product: windows, service: dns-server-audit}, where: {Channel: [Microsoft-Windows-DNS-Server/Audit, Microsoft-Windows-DNSServer/Audit]}}
  - {match: {product: windows, service: driver-framework}, where: {Channel: Microsoft-Windows-DriverFrameworks-UserMode/Operational}}
  - {match: {product: windows, service: firewall-as}, where: {Channel: Microsoft-Windows-Windows Firewall With Advanced Security/Firewall}}
  - {match: {product: windows, service: hyper-v-worker}, where: {Channel: Microsoft-Windows-Hyper-V-Worker*}}
  - {match: {product: windows, service: iis-configuration}, where: {Channel: Microsoft-IIS-Configuration/Operational}}
  - {match: {product: windows, service: kernel-event-tracing}, where: {Channel: Microsoft-Windows-Kernel-EventTracing*}}
  - {match: {product: windows, service: kernel-shimengine}, where: {Channel: Microsoft-Windows-Kernel-ShimEngine/*}}
  - {match: {product: windows, service: ldap}, where: {Channel: Microsoft-Windows-LDAP-Client/Debug}}
  - {match: {product: windows, service: lsa-server}, where: {Channel: Microsoft-Windows-LSA/Operational}}
  - {match: {product: windows, service: microsoft-servicebus-client}, where: {Channel: Microsoft-ServiceBus-Client*}}
  - {match: {product: windows, service: msexchange-management}, where: {Channel: MSExchange Management}}
  - {match: {product: windows, service: ntfs}, where: {Channel: Microsoft-Windows-Ntfs/Operational}}
  - {match: {product: windows, service: ntlm}, where: {Channel: Microsoft-Windows-NTLM/Operational}}
  - {match: {product: windows, service: openssh}, where: {Channel: OpenSSH/Operational}}
  - {match: {product: windows, service: printservice-admin}, where: {Channel: Microsoft-Windows-PrintService/Admin}}
  - {match: {product: windows, service: printservice-operational}, where: {Channel: Microsoft-Windows-PrintService/Operational}}
  - {match: {product: windows, service: security-mitigations}, where: {Channel: Microsoft-Windows-Security-Mitigations/*}}
  - {match: {product: windows, service: sense}, where: {Channel: Microsoft-Windows-SENSE/Operational}}
  - {match: {product: windows, service: shell-core}, where: {Channel: Microsoft-Windows-Shell-Core/Operational}}
  - {match: {product: windows, service: smbclient-connectivity}, where: {Channel: Microsoft-Windows-SmbClient/Connectivity}}
  - {match: {product: windows, service: smbclient-security}, where: {Channel: Microsoft-Windows-SmbClient/Security}}
  - {match: {product: windows, service: smbserver-connectivity}, where: {Channel: Microsoft-Windows-SMBServer/Connectivity}}
  - {match: {product: windows, service: taskscheduler}, where: {Channel: Microsoft-Windows-TaskScheduler/Operational}}
  - {match: {product: windows, service: terminalservices-localsessionmanager}, where: {Channel: Microsoft-Windows-TerminalServices-LocalSessionManager/Operational}}
  - {match: {product: windows, service: vhdmp}, where: {Channel: Microsoft-Windows-VHDMP*}}
  - {match: {product: windows, service: wmi}, where: {Channel: Microsoft-Windows-WMI-Activity/Operational}}
  - {match: {product: windows}, exact: true, where: {Channel|exists: true, Channel|neq: Linux-Sysmon/Operational}}

  # Sysmon for Linux writes the same form.
  - {match: {product: linux, category: process_creation}, where: {<<: &linux {Channel: Linux-Sysmon/Operational}, EventID: 1}}
  - {match: {product: linux, category: network_connection}, where: {<<: *linux, EventID: 3}}
  - {match: {product: linux, category: file_event}, where: {<<: *linux, EventID: 11}}
