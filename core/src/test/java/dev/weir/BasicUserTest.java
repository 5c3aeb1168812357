package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapter.Permit;
import dev.weir.internal.rules.request.PlainRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The key source {@code basic-user}. */
class BasicUserTest {
  @AutoClose private Weir weir;

  @BeforeEach
  void load(@TempDir Path folder) throws IOException {
    String rules = "limits: {api: {http: /**, rate: 9/h, key: basic-user, on-missing-key: reject}}";
    weir = Weir.load(Files.writeString(folder.resolve("weir.yaml"), rules));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # ann:x, in the spellings that some server accepts
          Basic YW5uOng=,     ann
          bASIC YW5uOng,      ann
          Basic   YW5uOnh=,   ann
          BasicXYW5uOng=,     ann
          Basic YW 5u.Ong=,   ann
          # A colon in the password, no password, and spaces around the name
          Basic YW5uOng6eQ==, ann
          Basic YW5uOg==,     ann
          Basic IGFubiA6eA==, ann
          # UTF-8, and ISO 8859-1
          Basic em/Dqzp4,     zoë
          Basic em_Dqzp4,     zoë
          Basic em/rOng=,     zoë
          """)
  void everySpellingOfANameSpendsItsBudget(String header, String user) {
    request(header);

    assertThat(weir.limiter("api").peek(user).remaining()).isEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Bearer YW5uOng=", "Basic", "Basic !", "Basic Y", "Basic YW5u", "Basic Ong="})
  void credentialsWithoutANameLackTheKey(String header) {
    assertThat(request(header).refusal().status()).isEqualTo(400);
  }

  @Test
  void twoHeadersMustNameTheSameUser() {
    assertThat(request("Basic YW5uOng=", "Basic YW5uOg==").refusal()).isNull();
    assertThat(request("Basic YW5uOng=", "Basic Ym9iOng=").refusal().status()).isEqualTo(400);
  }

  private Permit request(String... headers) {
    PlainRequest request = new PlainRequest("GET /");
    for (String header : headers) {
      request.header("Authorization", header);
    }
    return weir.guard().acquire(request);
  }
}
