# AWS CloudTrail's records, or the events of EventBridge that hold one as their detail.
strict: false
time: [eventTime, detail.eventTime, time]
signature: &record {eventSource|exists: true, eventName|exists: true}

fields:
  '*': [$, detail.$]
  # A record tells only of failure.
  status: [status, {parts: [{before: 'failure: ', column: [errorCode, detail.errorCode]}]}, {text: success}]
  # A policy is JSON text within the parameters, whose own text has its quotes escaped.
  requestParameters:
    column: [requestParameters, detail.requestParameters]
    cases: [{value: '.*".*', as: $0, column: [$, requestParameters.*, detail.requestParameters.*]}]

logsources:
  - {match: {product: aws, service: cloudtrail}, where: *record}
