package dev.skipstone.s3;

import dev.skipstone.core.runtime.Threads;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.Http;
import dev.skipstone.io.settings.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Where a connection's AWS requests go, and as whom. Equal accounts share clients and caches. */
public record AwsAccount(
    String endpoint,
    String region,
    String profile,
    String role,
    String accessKey,
    String secretKey,
    String sessionToken,
    boolean anonymous,
    boolean requesterPays,
    Duration timeout) {
  public static AwsAccount of(Settings settings) {
    return new AwsAccount(
        settings.get(S3Provider.ENDPOINT),
        settings.get(S3Provider.REGION),
        settings.get(S3Provider.PROFILE),
        settings.get(S3Provider.ROLE),
        settings.get(S3Provider.ACCESS_KEY),
        settings.get(S3Provider.SECRET_KEY),
        settings.get(S3Provider.SESSION_TOKEN),
        settings.get(S3Provider.ANONYMOUS),
        settings.get(S3Provider.REQUESTER_PAYS),
        settings.get(S3Provider.TIMEOUT));
  }

  /**
   * The same credentials for another service. An empty endpoint is the SDK's choice, and an empty
   * region this account's.
   */
  public AwsAccount at(String otherEndpoint, String otherRegion) {
    return new AwsAccount(
        otherEndpoint,
        otherRegion.isEmpty() ? region : otherRegion,
        profile,
        role,
        accessKey,
        secretKey,
        sessionToken,
        anonymous,
        requesterPays,
        timeout);
  }

  /**
   * Whether the SDK gave up before it sent anything, for want of credentials. It has no exception
   * for that.
   */
  public static boolean lacksCredentials(SdkException failure) {
    String message = String.valueOf(failure.getMessage());
    return !message.startsWith("Unable to execute HTTP request")
        && message.toLowerCase(Locale.ROOT).matches("(?s).*(credentials|token).*");
  }

  /**
   * Whether S3 requests go to AWS itself, with no other endpoint in the settings, environment or
   * profile.
   */
  boolean usesAws() {
    String chosen =
        profile.isEmpty() ? ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow() : profile;
    return endpoint.isEmpty()
        && Stream.of(
                System.getenv("AWS_ENDPOINT_URL"),
                System.getenv("AWS_ENDPOINT_URL_S3"),
                System.getProperty("aws.endpointUrl"),
                System.getProperty("aws.endpointUrlS3"))
            .allMatch(Objects::isNull)
        && ProfileFile.defaultProfileFile()
            .profile(chosen)
            .flatMap(found -> found.property("endpoint_url").or(() -> found.property("services")))
            .isEmpty();
  }

  /** Gives a client of any AWS service this account's endpoint, region and credentials. */
  public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> B configure(B builder) {
    return connect(builder).credentialsProvider(credentials());
  }

  /** A new provider, which keeps what it finds until that expires. */
  public AwsCredentialsProvider credentials() {
    return role.isEmpty() ? ownCredentials() : assumedRole();
  }

  private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> B connect(B builder) {
    if (!endpoint.isEmpty()) {
      builder.endpointOverride(URI.create(Http.endpoint("The endpoint", endpoint)));
    }
    if (!profile.isEmpty()) {
      builder.overrideConfiguration(
          builder.overrideConfiguration().toBuilder().defaultProfileName(profile).build());
    }
    return builder
        .region(chosenRegion())
        .httpClientBuilder(
            Apache5HttpClient.builder()
                .maxConnections(2 * Threads.MOST_REQUESTS)
                .socketTimeout(timeout)
                .expectContinueEnabled(false)
                .tlsTrustManagersProvider(() -> new TrustManager[] {new LazyTrust()})
                .tcpKeepAlive(true));
  }

  public Region chosenRegion() {
    try {
      if (!region.isEmpty()) {
        return Region.of(region);
      }
      return profile.isEmpty()
          ? new DefaultAwsRegionProviderChain().getRegion()
          : new AwsProfileRegionProvider(ProfileFile::defaultProfileFile, profile).getRegion();
    } catch (SdkClientException e) {
      return Region.US_EAST_1; // It redirects to a bucket's own region.
    }
  }

  private AwsCredentialsProvider ownCredentials() {
    if (anonymous) {
      return AnonymousCredentialsProvider.create();
    }
    if (accessKey.isEmpty() != secretKey.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Only one of s3_access_key_id and s3_secret_access_key is set. Set both, or neither.");
    }
    if (!accessKey.isEmpty()) {
      return StaticCredentialsProvider.create(
          sessionToken.isEmpty()
              ? AwsBasicCredentials.create(accessKey, secretKey)
              : AwsSessionCredentials.create(accessKey, secretKey, sessionToken));
    }
    return profile.isEmpty()
        ? DefaultCredentialsProvider.builder().build()
        : ProfileCredentialsProvider.create(profile);
  }

  private AwsCredentialsProvider assumedRole() {
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(connect(StsClient.builder()).credentialsProvider(ownCredentials()).build())
        .refreshRequest(request -> request.roleArn(role).roleSessionName("skipstone"))
        .build();
  }

  @Override
  public String toString() {
    return "AwsAccount[secrets hidden]";
  }
}
