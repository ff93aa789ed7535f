package dev.skipstone.spark;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** Lets a path that Spark can read through S3A be read with no further set-up. */
final class HadoopS3Settings {
  private static final Pattern BUCKET = Pattern.compile("(?i)s3a?://([^/]+)");

  private final Configuration hadoop;
  private final String bucket;

  private HadoopS3Settings(Configuration hadoop, String bucket) {
    this.hadoop = hadoop;
    this.bucket = bucket;
  }

  /** Adds the endpoint, region and keys for a path, unless the settings have their own. */
  static void addTo(Map<String, String> settings, String path, SparkSession spark) {
    Matcher bucket = BUCKET.matcher(path);
    if (bucket.lookingAt()) {
      new HadoopS3Settings(spark.sessionState().newHadoopConf(), bucket.group(1)).addTo(settings);
    }
  }

  private void addTo(Map<String, String> settings) {
    String endpoint = get("endpoint");
    // To S3A, the central endpoint means "whichever region the bucket is in".
    if (!endpoint.isEmpty() && !endpoint.equals("s3.amazonaws.com")) {
      String scheme =
          get("connection.ssl.enabled").equalsIgnoreCase("false") ? "http://" : "https://";
      settings.putIfAbsent("s3_endpoint", endpoint.contains("://") ? endpoint : scheme + endpoint);
    }
    settings.putIfAbsent("s3_region", get("endpoint.region"));
    if (!settings.containsKey("s3_profile")) {
      settings.put("s3_access_key_id", get("access.key"));
      settings.put("s3_secret_access_key", get("secret.key"));
      settings.put("s3_session_token", get("session.token"));
    }
  }

  private String get(String key) {
    return hadoop.getTrimmed(
        "fs.s3a.bucket." + bucket + "." + key, hadoop.getTrimmed("fs.s3a." + key, ""));
  }
}
