package dev.weir.internal.rules.key;

import dev.weir.internal.rules.request.UrlEncoded;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A parameter of a query or a form, wherever some host would find it. The request may go on through
 * a gateway, so its own host cannot say how it will be read. A spelling that only some hosts accept
 * therefore counts on all, and must agree with any other.
 */
final class Parameter {
  private final List<String> names;

  Parameter(String name) {
    // Spring binds each of these to a handler's parameter or to a form object's property.
    String capitalized = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    names =
        Stream.of(name, capitalized)
            .distinct()
            .flatMap(each -> Stream.of(each, each + "[]", "!" + each))
            .toList();
  }

  /** The names under which an application may be given it. */
  List<String> names() {
    return names;
  }

  /**
   * Its values in a query or a form.
   *
   * @param text one character for each byte
   */
  List<String> values(String text, Charset charset) {
    List<String> values = new ArrayList<>(1);
    for (int start = 0, end; start < text.length(); start = end + 1) {
      int ampersand = text.indexOf('&', start);
      end = ampersand < 0 ? text.length() : ampersand;
      // WebFlux skips white space before a form's pair, and equals signs before a query's.
      while (start < end && (text.charAt(start) <= ' ' || text.charAt(start) == '=')) {
        start++;
      }
      int equals = start;
      while (equals < end && text.charAt(equals) != '=') {
        equals++;
      }
      String name = UrlEncoded.decode(text.substring(start, equals), charset);
      if (name != null && names.contains(name)) {
        values.add(equals == end ? "" : value(text.substring(equals + 1, end), charset));
      }
    }
    return values;
  }

  /** WebFlux trims a form's values, and Spring Security a user's name. */
  static String usualForm(String value) {
    return value.trim();
  }

  /** Hosts drop a value with a broken escape, or keep it, or decode what they can. */
  private String value(String written, Charset charset) {
    String value = UrlEncoded.decode(written, charset);
    if (value == null) {
      throw new InvalidKeyException(400, "The parameter " + this + " has a broken escape.");
    }
    return usualForm(value);
  }

  @Override
  public String toString() {
    return names.get(0);
  }
}
