package dev.skipstone.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.Base64;
import org.apache.arrow.flight.CallHeaders;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.auth2.Auth2Constants;
import org.apache.arrow.flight.auth2.AuthUtilities;
import org.apache.arrow.flight.auth2.CallHeaderAuthenticator;
import org.jspecify.annotations.Nullable;

/**
 * Lets a call through only with the token: as a bearer token or, for tools that have no field for
 * one, as a password.
 */
final class TokenCheck implements CallHeaderAuthenticator {
  private final String token;
  private final byte[] digest;

  TokenCheck(String token) {
    this.token = token;
    this.digest = digestOf(token);
  }

  @Override
  public AuthResult authenticate(CallHeaders headers) {
    String bearer = AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BEARER_PREFIX);
    String offered =
        bearer != null
            ? bearer
            : password(AuthUtilities.getValueFromAuthHeader(headers, Auth2Constants.BASIC_PREFIX));
    // Digests are of one length, so the time taken tells nothing of the token.
    if (!MessageDigest.isEqual(digest, digestOf(offered))) {
      throw CallStatus.UNAUTHENTICATED
          .withDescription(
              "The token is missing or wrong. Send the server's token as a bearer token, or as the password.")
          .toRuntimeException();
    }
    return new AuthResult() {
      @Override
      public String getPeerIdentity() {
        return "";
      }

      /** A client that logged in with a password expects a token for its later calls. */
      @Override
      public void appendToOutgoingHeaders(CallHeaders outgoing) {
        if (bearer == null) {
          outgoing.insert(
              Auth2Constants.AUTHORIZATION_HEADER, Auth2Constants.BEARER_PREFIX + token);
        }
      }
    };
  }

  private static String password(@Nullable String basic) {
    try {
      String pair = basic == null ? "" : new String(Base64.getDecoder().decode(basic), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }

  private static byte[] digestOf(String text) {
    return Hashing.sha256().hashString(text, UTF_8).asBytes();
  }
}
