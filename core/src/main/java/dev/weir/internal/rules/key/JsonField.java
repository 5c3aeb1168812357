package dev.weir.internal.rules.key;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import dev.weir.internal.support.Quoting;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/** A field of a JSON object, such as {@code user.phone}. */
final class JsonField {
  private static final int MAX_DEPTH = 64;

  /** Two that differ are a mistake already, and a large body could hold a million. */
  private static final int MAX_VALUES = 16;

  /** It keeps nothing on the container's threads, and no table of the names that clients send. */
  private final JsonFactory parsers =
      JsonFactory.builder()
          .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private final List<String> path;

  JsonField(String written) {
    path = List.of(written.split("\\.", -1));
    if (path.contains("") || written.matches("(?s)\\$\\..*|/.*|.*\\[.*")) {
      throw new IllegalArgumentException(
          Quoting.quote("json:" + written) + " must name fields with dots, as in json:user.phone");
    }
  }

  /**
   * The different values that the field is given, in any letter case, since parsers differ on both.
   */
  List<String> values(Reader json) {
    List<String> values = new ArrayList<>(1);
    try (JsonParser parser = parsers.createParser(withoutByteOrderMark(json))) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME && isAtField(parser.getParsingContext())) {
          JsonToken value = parser.nextToken();
          if (value == null || !value.isScalarValue()) {
            throw new InvalidKeyException(400, "The field " + this + " must be a single value.");
          }
          String text = value == JsonToken.VALUE_NULL ? "" : text(parser);
          if (values.size() < MAX_VALUES && !values.contains(text)) {
            values.add(text);
          }
        }
      }
      return values;
    } catch (IOException | ArithmeticException | NumberFormatException e) {
      throw new InvalidKeyException(
          400, "The body is not JSON, or nests more than " + MAX_DEPTH + " deep.");
    }
  }

  @Override
  public String toString() {
    return String.join(".", path);
  }

  private static Reader withoutByteOrderMark(Reader json) throws IOException {
    PushbackReader text = new PushbackReader(json);
    int first = text.read();
    if (first >= 0 && first != '\ufeff') {
      text.unread(first);
    }
    return text;
  }

  /** To an application 7, 7.0 and 0.7e1 are one number. */
  private static String text(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.VALUE_NUMBER_FLOAT) {
      return parser.getText();
    }
    var number = parser.getDecimalValue().stripTrailingZeros();
    return Math.abs((long) number.scale()) > 100 ? number.toString() : number.toPlainString();
  }

  private boolean isAtField(JsonStreamContext innermost) {
    JsonStreamContext context = innermost;
    for (int i = path.size() - 1; i >= 0; i--) {
      if (!context.inObject() || !path.get(i).equalsIgnoreCase(context.getCurrentName())) {
        return false;
      }
      context = context.getParent();
    }
    return context.inRoot();
  }
}
