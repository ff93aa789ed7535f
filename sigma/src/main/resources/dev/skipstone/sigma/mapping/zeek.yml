# Zeek's logs, in JSON or as read_logs gives the tab-separated ones. Few shippers add _path, so each
# log is also known by fields that only it has.
strict: false
time: [ts, '@timestamp', time]
time_unit: s
signature:
  - {ts|exists: true, id.orig_h|exists: true}
  - {ts|exists: true, _path|exists: true}
  - {ts|exists: true, certificate.serial|exists: true}

fields:
  '*': $

logsources:
  - match: {product: zeek, service: conn}
    where: [{_path: conn}, {id.orig_h|exists: true, conn_state|exists: true}]
  - match: {product: zeek, service: dce_rpc}
    where: [{_path: dce_rpc}, {id.orig_h|exists: true, endpoint|exists: true, operation|exists: true}]
  - match: {product: zeek, service: dns}
    where: &dns [{_path: dns}, {id.orig_h|exists: true, trans_id|exists: true}, {id.orig_h|exists: true, query|exists: true}]
  - match: {product: zeek, service: http}
    where: &http [{_path: http}, {id.orig_h|exists: true, uri|exists: true, call_id|exists: false, seq|exists: false}]
    fields: &request
      c-uri: uri
      cs-uri: uri
      cs-uri-query: uri
      c-uri-query: uri
      c-uri-extension:
        column: uri
        cases: [{value: '.+', exact: true, as: ['*.$0', '*.$0\?*']}, {value: '.*'}]
      c-useragent: user_agent
      cs-user-agent: user_agent
      cs-host: host
      cs-method: method
      cs-referer: referrer
      cs-referrer: referrer
      cs-version: version
      sc-status: status_code
      c-ip: id.orig_h
      src_ip: id.orig_h
      dst_ip: id.resp_h
      dst_port: id.resp_p
  - match: {product: zeek, service: kerberos}
    where: [{_path: kerberos}, {id.orig_h|exists: true, request_type: [AS, TGS]}]
  - match: {product: zeek, service: rdp}
    where: [{_path: rdp}, {id.orig_h|exists: true, cert_count|exists: true}]
  - match: {product: zeek, service: smb_files}
    where: [{_path: smb_files}, {id.orig_h|exists: true, action|startswith: 'SMB::'}]
  - match: {product: zeek, service: ssl}
    where: [{_path: ssl}, {id.orig_h|exists: true, established|exists: true}]
  - match: {product: zeek, service: x509}
    where: [{_path: x509}, {ts|exists: true, certificate.serial|exists: true}]

  - match: {category: dns}
    exact: true
    where: *dns
    fields: {record_type: qtype_name, answer: answers, src_ip: id.orig_h, dst_ip: id.resp_h}
  - match: {category: proxy}
    exact: true
    where: *http
    fields:
      <<: *request
      # Rules take these for the whole URL, or for its path.
      c-uri: &url
        column: {parts: [{before: 'http://', column: host}, uri]}
        cases: [{value: '/.*', as: $0, column: uri}]
      cs-uri: *url
  - {match: {category: webserver}, exact: true, where: *http, fields: *request}
