# The events of Okta's System Log.
strict: false
time: [published, time]
signature: &event
  - {eventType|exists: true, published|exists: true}
  - {eventType|exists: true, actor.alternateId|exists: true}

fields:
  '*': $

logsources:
  - {match: {product: okta, service: okta}, where: *event}
