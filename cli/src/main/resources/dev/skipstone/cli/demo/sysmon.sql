-- The launches and web requests of the attack's day, as Sysmon would have logged them.
SELECT {
  'System': {
    'EventID': if(class_uid = 1007, 1, 3),
    'TimeCreated': {'#attributes': {'SystemTime': strftime(timezone('UTC', time), '%Y-%m-%dT%H:%M:%S.%fZ')}},
    'Channel': 'Microsoft-Windows-Sysmon/Operational',
    'Computer': device.hostname
  },
  'EventData': if(
    class_uid = 1007,
    {'User': actor.user.name, 'Image': process.file.path, 'CommandLine': process.cmd_line,
     'ParentImage': process.parent_process.file.path}::VARIANT,
    {'User': actor.user.name, 'SourceIp': src_endpoint.ip, 'DestinationIp': dst_endpoint.ip,
     'DestinationPort': dst_endpoint.port}::VARIANT)
} AS "Event"
FROM delta_scan(?)
WHERE day = DATE '2025-03-05' AND class_uid IN (1007, 4002)
