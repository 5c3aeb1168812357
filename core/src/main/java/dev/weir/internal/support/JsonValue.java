package dev.weir.internal.support;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A part of a JSON text that {@link Json} has written. What it lacks reads as empty, zero or false.
 */
public record JsonValue(Object value) {
  private static final JsonFactory PARSERS =
      JsonFactory.builder().recyclerPool(JsonRecyclerPools.nonRecyclingPool()).build();

  /** Reads a text, or throws {@link IllegalArgumentException}. */
  public static JsonValue parse(String text) {
    try (JsonParser in = PARSERS.createParser(text)) {
      in.nextToken();
      return read(in);
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
  }

  /** A field of an object. */
  public JsonValue get(String name) {
    return value instanceof Map<?, ?> fields && fields.get(name) instanceof JsonValue field
        ? field
        : new JsonValue("");
  }

  /** The items of a list. */
  public List<JsonValue> items() {
    return value instanceof List<?> items
        ? items.stream().map(JsonValue.class::cast).toList()
        : List.of();
  }

  /** The items of a list, as texts. */
  public List<String> texts() {
    return items().stream().map(JsonValue::text).toList();
  }

  /** As a text. */
  public String text() {
    return value.toString();
  }

  /** As a whole number. */
  public long number() {
    return value instanceof Long number ? number : 0;
  }

  /** As a truth value. */
  public boolean isTrue() {
    return value.equals("true");
  }

  private static JsonValue read(JsonParser in) throws IOException {
    if (in.hasToken(JsonToken.START_OBJECT)) {
      Map<String, JsonValue> fields = new HashMap<>();
      for (String name; (name = in.nextFieldName()) != null; ) {
        in.nextToken();
        fields.put(name, read(in));
      }
      return new JsonValue(fields);
    }
    if (in.hasToken(JsonToken.START_ARRAY)) {
      List<JsonValue> items = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(in));
      }
      return new JsonValue(items);
    }
    return new JsonValue(
        in.hasToken(JsonToken.VALUE_NUMBER_INT) ? in.getLongValue() : in.getValueAsString(""));
  }
}
