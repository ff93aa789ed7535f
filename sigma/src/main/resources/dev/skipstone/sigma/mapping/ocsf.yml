# Sigma's log sources and fields, for tables in the Open Cybersecurity Schema Framework, 1.1 to 1.7.
# A field is left out where OCSF holds something else, such as Sysmon's access masks in hexadecimal.
time: [time, time_dt]
time_unit: ms
signature: {class_uid|exists: true}

fields:
  Computer: [device.hostname, device.name]
  ComputerName: [device.hostname, device.name]

# The operating system is optional in OCSF, so only events from a known other one are left out.
products:
  windows: {where: {device.os.type_id: [100, 101, 0, null]}, otherwise: {}}
  linux: {where: {device.os.type_id: [200, 0, null]}, otherwise: {}}
  macos: {where: {device.os.type_id: [300, 0, null]}, otherwise: {}}

logsources:
  # Process Activity
  - match: {category: process_creation}
    where: {class_uid: 1007, activity_id: 1}
    otherwise: {class_uid: 1007, activity_name: Launch}
    fields:
      Image: [process.file.path, process.path]
      CommandLine: process.cmd_line
      CurrentDirectory: process.working_directory
      ProcessId: process.pid
      ProcessGuid: process.uid
      IntegrityLevel: process.integrity
      OriginalFileName: process.file.internal_name
      Description: process.file.desc
      Product: process.file.product.name
      Company: process.file.company_name
      FileVersion: process.file.version
      # Sysmon has one text of all hashes, and OCSF a list of them.
      Hashes:
        column: process.file.hashes.value
        cases: &hashes
          - {value: '(?:MD5|SHA1|SHA256|IMPHASH)=(\p{XDigit}+)', as: $1}
          - {value: '.*[=,].*'}
      User: {join: [process.user.domain, process.user.name], with: '\'}
      ParentImage: [process.parent_process.file.path, process.parent_process.path, actor.process.file.path, actor.process.path]
      ParentCommandLine: [process.parent_process.cmd_line, actor.process.cmd_line]
      ParentProcessId: [process.parent_process.pid, actor.process.pid]
      ParentProcessGuid: [process.parent_process.uid, actor.process.uid]
      ParentUser:
        - {join: [process.parent_process.user.domain, process.parent_process.user.name], with: '\'}
        - &process-user {join: [actor.process.user.domain, actor.process.user.name], with: '\'}
  - match: {category: process_termination}
    where: {class_uid: 1007, activity_id: 2}
    otherwise: {class_uid: 1007, activity_name: Terminate}
    fields:
      Image: [process.file.path, process.path]
      ProcessId: process.pid
  - match: {category: process_access}
    where: {class_uid: 1007, activity_id: 3}
    otherwise: {class_uid: 1007, activity_name: Open}
    fields: &between-processes
      SourceImage: [actor.process.file.path, actor.process.path]
      SourceCommandLine: actor.process.cmd_line
      SourceParentImage: actor.process.parent_process.file.path
      SourceProcessId: actor.process.pid
      SourceUser: &actor-user [*process-user, {join: [actor.user.domain, actor.user.name], with: '\'}]
      TargetImage: [process.file.path, process.path]
      TargetProcessId: process.pid
  - match: {category: create_remote_thread}
    where: {class_uid: 1007, activity_id: 4}
    otherwise: {class_uid: 1007, activity_name: Inject}
    fields: *between-processes

  # Module Activity and Script Activity
  - match: {category: image_load}
    where: {class_uid: 1005, activity_id: 1}
    otherwise: {class_uid: 1005, activity_name: Load}
    fields:
      <<: &actor
        Image: [actor.process.file.path, actor.process.path]
        CommandLine: actor.process.cmd_line
        ProcessId: actor.process.pid
        ProcessGuid: actor.process.uid
        ParentImage: actor.process.parent_process.file.path
        ParentCommandLine: actor.process.parent_process.cmd_line
        User: *actor-user
      ImageLoaded: module.file.path
      OriginalFileName: module.file.internal_name
      Description: module.file.desc
      Product: module.file.product.name
      Company: module.file.company_name
      Hashes: {column: module.file.hashes.value, cases: *hashes}
  - match: {category: ps_script}
    where: {class_uid: 1009, script.type_id: 2}
    fields:
      ScriptBlockText: script.script_content.value
      Path: script.file.path

  # File System Activity
  - match: {category: file_event}
    where: {class_uid: 1001, activity_id: 1}
    otherwise: {class_uid: 1001, activity_name: Create}
    fields: &file
      <<: *actor
      TargetFilename: file.path
      FileName: file.path
  - match: {category: file_access}
    where: {class_uid: 1001, activity_id: [2, 14]}
    otherwise: {class_uid: 1001, activity_name: [Read, Open]}
    fields: *file
  - match: {category: file_change}
    where: {class_uid: 1001, activity_id: 6}
    otherwise: {class_uid: 1001, activity_name: Set Attributes}
    fields: *file
  - match: {category: file_delete}
    where: {class_uid: 1001, activity_id: 4}
    otherwise: {class_uid: 1001, activity_name: Delete}
    fields: *file
  - match: {category: file_rename}
    where: {class_uid: 1001, activity_id: 5}
    otherwise: {class_uid: 1001, activity_name: Rename}
    fields:
      <<: *actor
      SourceFilename: file.path
      TargetFilename: file_result.path

  # Registry Key Activity and Registry Value Activity, of the Windows extension
  - match: {category: registry_set}
    where: {class_uid: 201002, activity_id: [2, 3]}
    otherwise: {class_uid: 201002, activity_name: [Set, Modify]}
    fields:
      <<: *actor
      TargetObject: &key-or-value
        column: [{join: [reg_value.path, reg_value.name], with: '\'}, reg_key.path]
        # Sysmon shortens the names of hives, and gives a name to a key's unnamed value.
        cases:
          - {value: '.*\(Default\).*'}
          - {value: '(.*)HKLM(\\.*)', as: [$0, $1HKEY_LOCAL_MACHINE$2]}
          - {value: '(.*)HKCU(\\.*)', as: [$0, $1HKEY_CURRENT_USER$2]}
          - {value: '(.*)HKCR(\\.*)', as: [$0, $1HKEY_CLASSES_ROOT$2]}
          - {value: '(.*)HKU(\\.*)', as: [$0, $1HKEY_USERS$2]}
      Details: &details
        column: [reg_value.reg_string_data, reg_value.data, reg_value.reg_string_list_data, reg_value.reg_integer_data]
        # Sysmon writes numbers, binary data and nothing in ways of its own.
        cases:
          - {value: 'DWORD \((0x\p{XDigit}{8})\)', exact: true, as: $1, column: reg_value.reg_integer_data}
          - {value: '\(Empty\)', exact: true, as: [$0, '']}
          - {value: '.*(DWORD|QWORD|0x0|Binary Data|\(Empty\)).*'}
  - match: {category: registry_add}
    where: {class_uid: 201001, activity_id: 1}
    otherwise: {class_uid: 201001, activity_name: Create}
    fields:
      <<: *actor
      TargetObject: *key-or-value
  - match: {category: registry_delete}
    where: {class_uid: [201001, 201002], activity_id: 4}
    otherwise: {class_uid: [201001, 201002], activity_name: Delete}
    fields:
      <<: *actor
      TargetObject: *key-or-value
      EventType: {column: class_uid, values: {DeleteKey: 201001, DeleteValue: 201002}}
  - match: {category: registry_event}
    where:
      - {class_uid: 201001, activity_id: [1, 4, 5]}
      - {class_uid: 201002, activity_id: [2, 3, 4]}
    fields:
      <<: *actor
      TargetObject: *key-or-value
      Details: *details
      EventType:
        column: type_uid
        values: {CreateKey: 20100101, DeleteKey: 20100104, RenameKey: 20100105, SetValue: [20100202, 20100203], DeleteValue: 20100204}

  # Network Activity
  - match: {category: network_connection}
    where: {class_uid: 4001}
    fields:
      <<: *actor
      SourceIp: src_endpoint.ip
      SourcePort: src_endpoint.port
      SourceHostname: src_endpoint.hostname
      DestinationIp: dst_endpoint.ip
      DestinationPort: dst_endpoint.port
      DestinationHostname: dst_endpoint.hostname
      Protocol: connection_info.protocol_name
      # OCSF tells where a connection began: outbound and lateral ones inside, inbound ones outside.
      Initiated: {column: connection_info.direction_id, values: {'true': [2, 3], 'false': 1}}
      SourceIsIpv6: &ipv6 {column: connection_info.protocol_ver_id, values: {'true': 6, 'false': 4}}
      DestinationIsIpv6: *ipv6
  - match: {category: firewall}
    where: {class_uid: 4001}
    fields:
      <<: &endpoints
        src_ip: src_endpoint.ip
        src_port: src_endpoint.port
        dst_ip: dst_endpoint.ip
        dst_port: dst_endpoint.port
      # Rules have each vendor's own words here, and OCSF's column of this name has others.
      action: null

  # DNS Activity
  - match: {category: dns_query}
    where: {class_uid: 4003}
    fields:
      <<: *actor
      # Route 53 ends each name with a dot.
      QueryName: &name {column: query.hostname, trim: .}
  - match: {category: dns}
    where: {class_uid: 4003}
    fields:
      <<: *endpoints
      query: *name
      record_type: query.type
      answer: answers.rdata

  # HTTP Activity
  - match: {category: proxy}
    where: {class_uid: 4002}
    fields: &http
      <<: *endpoints
      c-ip: src_endpoint.ip
      # Rules take this field for the whole URL, or for its path.
      c-uri: &uri
        column: &url
          - http_request.url.url_string
          - parts:
              - {column: http_request.url.scheme, after: '://'}
              - http_request.url.hostname
              - http_request.url.path
              - {before: '?', column: [http_request.url.query_string, http_request.args]}
        cases: [{value: '/.*', as: $0, column: [$, http_request.url.path]}]
      c-uri-extension:
        column: http_request.url.path
        cases: [{value: '.+', exact: true, as: '*.$0'}, {value: '.*'}]
      cs-uri: *uri
      c-uri-stem: http_request.url.path
      cs-uri-stem: http_request.url.path
      c-uri-query: [http_request.url.query_string, http_request.args]
      c-useragent: http_request.user_agent
      cs-user-agent: http_request.user_agent
      cs-host: http_request.url.hostname
      cs-method: http_request.http_method
      cs-referer: http_request.referrer
      cs-referrer: http_request.referrer
      cs-version: http_request.version
      sc-status: [http_response.code, http_status]
  - match: {category: webserver}
    where: {class_uid: 4002}
    fields:
      <<: *http
      # Rules look for both the path and the parameters in this field.
      cs-uri-query: *url

  # Authentication
  - match: {category: authentication}
    where: {class_uid: 3002}
    fields:
      User: user.name
      SourceIp: src_endpoint.ip
      DestinationIp: dst_endpoint.ip
  - match: {product: windows, service: security}
    only: {EventID: [528, 529, 4624, 4625, 4634, 4647, 4648, 4768, 4769, 4770, 4771, 4776]}
    where: {class_uid: 3002}
    fields:
      EventID: metadata.event_code
      User: user.name
      TargetUserName: user.name
      TargetDomainName: user.domain
      TargetUserSid: user.uid
      SubjectUserName: actor.user.name
      SubjectDomainName: actor.user.domain
      SubjectUserSid: actor.user.uid
      # Windows writes a dash for no address, which OCSF leaves out.
      IpAddress: {column: src_endpoint.ip, cases: [{value: '-'}]}
      IpPort: src_endpoint.port
      WorkstationName: [src_endpoint.hostname, src_endpoint.name]
      LogonType: {column: logon_type_id, cases: [{value: '0', exact: true, as: 1}]}
      Status: status_code
      LogonProcessName: logon_process.name
      AuthenticationPackageName: auth_protocol
      ProcessName: [actor.process.file.path, actor.process.path]
      ServiceName: service.name

  # API Activity. Amazon Security Lake makes Authentication of CloudTrail's sign-ins, and Account
  # Change of its changes in IAM.
  - match: {product: aws, service: cloudtrail}
    where: {class_uid: [6003, 3001, 3002], cloud.provider: AWS}
    fields:
      eventName: api.operation
      eventSource: api.service.name
      errorCode: api.response.error
      errorMessage: api.response.message
      awsRegion: cloud.region
      eventType: metadata.event_code
      sourceIPAddress: [src_endpoint.ip, src_endpoint.domain]
      userAgent: http_request.user_agent
      userIdentity.type: actor.user.type
      userIdentity.userName: actor.user.name
      userIdentity.arn: actor.user.uid
      userIdentity.accountId: actor.user.account.uid
      userIdentity.principalId: actor.user.uid_alt
      userIdentity.accessKeyId: actor.user.credential_uid
      userIdentity.invokedBy: actor.invoked_by
      userIdentity.sessionContext.attributes.mfaAuthenticated: actor.session.is_mfa
      userIdentity.sessionContext.sessionIssuer.arn: actor.session.issuer
      # A policy is JSON text within the parameters, whose own text has its quotes escaped.
      requestParameters:
        column: api.request.data
        cases: [{value: '.*".*', as: $0, column: [$, api.request.data.*]}]
      responseElements: api.response.data
      additionalEventData.MFAUsed: {column: is_mfa, values: {'Yes': 'true', 'No': 'false'}}
      status: status
      # The first two are JSON text, and unmapped has all else under its dotted name.
      requestParameters.*: [api.request.data.$, unmapped.requestParameters.$]
      responseElements.*: [api.response.data.$, unmapped.responseElements.$]
      '*': [unmapped.$, $]
  - match: {product: azure, service: activitylogs}
    where: {class_uid: 6003, cloud.provider|contains: [Azure, Microsoft]}
    fields:
      operationName: api.operation
      OperationNameValue: api.operation
  - match: {product: gcp, service: gcp.audit}
    where: {class_uid: 6003, cloud.provider|contains: [GCP, Google]}
    fields:
      gcp.audit.method_name: api.operation
      data.protoPayload.methodName: api.operation
  - match: {category: api}
    where: {class_uid: 6003}
