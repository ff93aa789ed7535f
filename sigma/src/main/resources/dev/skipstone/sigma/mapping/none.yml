# Fields are column names in any case, log sources are ignored, and a missing column is null.
strict: false
time: [time, timestamp, '@timestamp', _time, event_time, EventTime, TimeCreated_SystemTime, UtcTime, TimeGenerated, ts]
