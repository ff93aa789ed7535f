# The records of Linux's audit daemon, one to an event, as read_logs gives audit.log.
strict: false
time: [time, timestamp, '@timestamp', ts]
time_unit: s
signature: &record
  - type: [SYSCALL, EXECVE, PATH, CWD, PROCTITLE, SOCKADDR, SERVICE_START, SERVICE_STOP, CONFIG_CHANGE]
  - {type|exists: true, auid|exists: true}
  - {type|exists: true, msg|startswith: audit(}

fields:
  '*': $

logsources:
  - {match: {product: linux, service: auditd}, where: *record}
  - {match: {product: linux}, exact: true, where: *record}
