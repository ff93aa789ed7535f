# AWS CloudTrail's records, or the events of EventBridge that hold one as their detail.
strict: false
time: [eventTime, detail.eventTime, time]
signature: &record {eventSource|exists: true, eventName|exists: true}

fields:
  '*': [$, detail.$]

logsources:
  - {match: {product: aws, service: cloudtrail}, where: *record}
