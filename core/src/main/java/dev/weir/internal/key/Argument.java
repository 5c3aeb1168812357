package dev.weir.internal.key;

import static dev.weir.internal.log.Log.LOG;

import dev.weir.internal.log.Occasionally;
import dev.weir.internal.text.Quoting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's argument, or a property of one: {@code 0}, {@code 1.customer.phone}. */
final class Argument {
  private final String text;
  private final int index;
  private final List<Property> properties;
  private final Occasionally warning = Occasionally.once();

  private Argument(String text) {
    List<String> parts = List.of(text.split("\\.", -1));
    this.text = text;
    this.index = Integer.parseInt(parts.get(0));
    this.properties = parts.stream().skip(1).map(Property::new).toList();
  }

  static Argument parse(String text) {
    if (!text.matches("\\d{1,3}(\\.[^.\\s]+){0,8}")) {
      throw new IllegalArgumentException(
          Quoting.quote("arg:" + text)
              + " must give an argument's position, from 0, as in arg:0 or arg:0.phone");
    }
    return new Argument(text);
  }

  @Nullable String read(Caller caller) {
    try {
      if (index >= caller.arguments().size()) {
        throw new IllegalArgumentException(
            "the method has " + caller.arguments().size() + " arguments, counted from 0");
      }
      Object value = caller.arguments().get(index);
      for (Property property : properties) {
        value = value == null ? null : property.of(value);
      }
      return Values.text(value);
    } catch (RuntimeException e) {
      if (warning.due()) {
        LOG.warn("Weir cannot read arg:{} and treats it as missing: {}", text, e.getMessage());
      }
      return null;
    }
  }
}
