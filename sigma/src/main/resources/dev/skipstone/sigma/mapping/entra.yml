# Microsoft Entra ID's logs and Azure's activity log: from Microsoft Graph, from a diagnostic export,
# which has most fields under properties, or from Log Analytics.
strict: false
time: [time, activityDateTime, createdDateTime, detectedDateTime, TimeGenerated, eventTimestamp]
signature:
  - &audit {activityDisplayName|exists: true}
  - &audit-export {category: AuditLogs}
  - &audit-analytics {loggedByService|exists: true}
  - &sign-in {conditionalAccessStatus|exists: true}
  - &sign-in-graph {userPrincipalName|exists: true, appDisplayName|exists: true}
  - &sign-in-export {category|endswith: SignInLogs}
  - &risk {riskEventType|exists: true}
  - &activity {operationName|startswith: Microsoft.}
  - &activity-analytics {OperationNameValue|exists: true}

fields:
  # The export's own category names the log, and the one under properties is what rules mean.
  '*': [properties.$, $]
  properties.*: [properties.$, $]
  category: category
  operationName: [operationName.value, operationName, activityDisplayName, OperationNameValue]

logsources:
  - match: {product: azure, service: auditlogs}
    where: [*audit, *audit-export, *audit-analytics]
    fields:
      category: [properties.category, category]
      properties.message: &activity-name [properties.activityDisplayName, activityDisplayName, operationName, properties.message]
      activityType: *activity-name
      # Rules give the result, or else the reason that the portal shows beside it.
      Status:
        column: [properties.result, result, Status]
        cases: [{value: '(?!success$|failure$).*', exact: true, as: $0, column: [$, properties.resultReason, resultReason]}]
      additionalDetails.additionalInfo: [properties.additionalDetails.value, additionalDetails.value]
      failure_status_reason: [properties.resultReason, resultReason]
  - match: {product: azure, service: signinlogs}
    where: [*sign-in, *sign-in-graph, *sign-in-export]
    fields:
      ResultType: [resultType, properties.status.errorCode, status.errorCode]
      ResultDescription: [resultDescription, properties.status.failureReason, status.failureReason]
      # The portal shows the code 0 as Success.
      Status:
        column: [properties.status, status]
        cases: [{value: Success, exact: true, as: 0, column: [resultType, properties.status.errorCode, status.errorCode]}]
      properties.message: [properties.message, properties.authenticationProtocol, authenticationProtocol]
      # Rules compare an empty list to its text.
      NetworkLocationDetails: [properties.networkLocationDetails, networkLocationDetails, {text: '[]'}]
      ClientApp: [properties.clientAppUsed, clientAppUsed]
      Username: [properties.userPrincipalName, userPrincipalName]
  - {match: {product: azure, service: riskdetection}, where: *risk}
  - {match: {product: azure, service: pim}, where: *risk}
  - {match: {product: azure, service: activitylogs}, where: [*activity, *activity-analytics]}
