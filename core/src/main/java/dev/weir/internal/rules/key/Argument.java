package dev.weir.internal.rules.key;

import dev.weir.internal.support.Quoting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's argument, or a property of one: {@code 0}, {@code 1.customer.phone}. */
final class Argument {
  private final int index;
  private final List<Property> properties;

  private Argument(String text) {
    List<String> parts = List.of(text.split("\\.", -1));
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

  @Nullable Object read(InvocationContext invocation) {
    List<?> arguments = invocation.arguments() == null ? List.of() : invocation.arguments();
    if (index >= arguments.size()) {
      throw new IllegalArgumentException(
          "the method has " + arguments.size() + " arguments, counted from 0");
    }
    Object value = arguments.get(index);
    for (int i = 0; value != null && i < properties.size(); i++) {
      value = properties.get(i).of(value);
    }
    return value;
  }
}
