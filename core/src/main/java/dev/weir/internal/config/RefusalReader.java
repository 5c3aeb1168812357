package dev.weir.internal.config;

import dev.weir.internal.config.yaml.ConfigSection;
import dev.weir.internal.rules.RefusalFormat;
import dev.weir.internal.support.Counts;
import dev.weir.internal.support.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the {@code refusal} of the {@code http} section, or of a limit. */
final class RefusalReader {
  static final List<String> KEYS = List.of("status", "body", "content-type");

  private RefusalReader() {}

  static RefusalFormat read(ConfigSection owner) {
    ConfigSection refusal = owner.section("refusal", KEYS);
    Optional<String> body = refusal.parse("body", text -> text);
    refusal.require(
        body.isPresent() || !refusal.has("content-type"),
        "content-type",
        "content-type goes with a body");
    return new RefusalFormat(
        refusal.parse("status", text -> Counts.between(200, 599, text)),
        body,
        refusal.parse("content-type", RefusalReader::mediaType));
  }

  private static String mediaType(String text) {
    if (!text.matches("[\\w.+-]+/[\\w.+-]+( *;[ -~]*)?")) {
      throw new IllegalArgumentException(
          Quoting.quote(text) + " is not a content type, as application/json is");
    }
    String type = text.toLowerCase(Locale.ROOT);
    if (type.contains("charset") && !type.matches(".*charset=\"?utf-8\\b.*")) {
      throw new IllegalArgumentException("the body is sent as UTF-8; drop the charset");
    }
    return type.matches("text/[^;]*") ? type + ";charset=utf-8" : type;
  }
}
