package dev.weir.internal.spring.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.PropertyResolver;

/**
 * Puts properties together as a rules file has them. As everywhere in Spring, maps are merged key
 * by key, and a value or a whole list is replaced. A node has either keys or values, but for {@code
 * overload}, whose value switches its keys on or off.
 */
final class PropertyTree {
  /** Spring's users write a list with commas. The parser itself reads those in rates and URLs. */
  private static final Set<String> COMMA_LISTS =
      Set.of(
          "http methods exempt key count trusted-proxies headers allow-origins host from"
              .split(" "));

  private static final Pattern COMMA = Pattern.compile("\\s*,(?![^({]*[)}])\\s*");

  private static final Pattern NOT_OFF = Pattern.compile("(?i)\\s*(true|yes|on)?\\s*");

  private final Map<String, PropertyTree> keys = new LinkedHashMap<>();
  private final NavigableMap<Integer, Property> values = new TreeMap<>();
  private @Nullable Property latest;

  private PropertyTree() {}

  /** Takes the properties in rising precedence. */
  static Map<String, Object> of(List<Property> properties, PropertyResolver placeholders) {
    PropertyTree root = new PropertyTree();
    properties.forEach(property -> root.put(property, 0));
    return root.map(placeholders);
  }

  private void put(Property property, int depth) {
    boolean isValue = depth == property.path().size();
    boolean isSwitch = depth == 1 && property.path().get(0).equals("overload");
    if (isValue && !keys.isEmpty() && property.isBlank()) {
      return; // A heading with nothing under it takes nothing away.
    }
    if (latest == null || !latest.source().equals(property.source()) || isBlank()) {
      values.clear();
    } else if (!isSwitch && clashes(property, isValue)) {
      throw property.mistake("is also given as " + latest.position() + "; keep one");
    }
    latest = property;
    if (isValue) {
      if (!isSwitch) {
        keys.clear();
      }
      values.put(property.index(), property);
    } else {
      keys.computeIfAbsent(property.path().get(depth), key -> new PropertyTree())
          .put(property, depth + 1);
    }
  }

  private boolean isBlank() {
    Property whole = values.get(Property.WHOLE);
    return whole != null && whole.isBlank();
  }

  /** Of what one source says here, only the keys of a map or the items of a list go together. */
  private boolean clashes(Property property, boolean isValue) {
    return isValue
        ? property.index() == Property.WHOLE
            || !keys.isEmpty()
            || values.containsKey(Property.WHOLE)
            || values.containsKey(property.index())
        : !values.isEmpty();
  }

  private Map<String, Object> map(PropertyResolver placeholders) {
    Map<String, Object> map = new LinkedHashMap<>();
    keys.forEach((key, node) -> map.put(key, node.value(placeholders)));
    return map;
  }

  private Object value(PropertyResolver placeholders) {
    Property whole = values.get(Property.WHOLE);
    if (whole != null) {
      String text = whole.value(placeholders);
      if (!keys.isEmpty() && NOT_OFF.matcher(text).matches()) {
        return map(placeholders);
      }
      List<String> path = whole.path();
      boolean isKeyword = path.size() <= 3 || (path.size() == 4 && path.get(2).equals("when"));
      boolean isList = isKeyword && COMMA_LISTS.contains(path.get(path.size() - 1));
      return isList && !text.strip().startsWith("[") && COMMA.matcher(text).find()
          ? List.of(COMMA.split(text))
          : text;
    }
    List<String> items = new ArrayList<>();
    for (Property item : values.values()) {
      if (item.index() != items.size()) {
        throw item.mistake(
            "the list has no item " + items.size() + "; give it whole, in one place");
      }
      items.add(item.value(placeholders));
    }
    return items.isEmpty() ? map(placeholders) : items;
  }
}
