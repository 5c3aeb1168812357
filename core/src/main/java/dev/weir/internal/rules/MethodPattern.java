package dev.weir.internal.rules;

import dev.weir.internal.support.Glob;
import dev.weir.internal.support.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code Class#method}, or {@code Class#method(Type, Type)} for one overload. In each part {@code
 * *} stands for any text.
 */
public record MethodPattern(String text, Glob type, Glob name, Optional<List<Glob>> parameters) {
  private static final int MAX_LENGTH = 1_000;
  private static final String NAME = "[\\p{javaJavaIdentifierPart}*]";
  private static final String TYPE = NAME + "+(?:\\." + NAME + "+)*+";
  private static final Pattern FORM =
      Pattern.compile("(" + TYPE + ")#(" + NAME + "+) *(?:\\((.*)\\))?");

  /** Reads a pattern. */
  public static MethodPattern parse(String written) {
    String text = written.strip();
    Matcher parts = FORM.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      throw new IllegalArgumentException(
          Quoting.quote(text)
              + (text.contains("(") != text.contains(")")
                  ? " has half a parameter list; inside brackets, put the whole method in quotes"
                  : " is not a method; write it as com.shop.Reports#export"));
    }
    return new MethodPattern(
        text,
        new Glob(dotted(parts.group(1))),
        new Glob(parts.group(2)),
        Optional.ofNullable(parts.group(3)).map(MethodPattern::parameters));
  }

  /** Whether it names this class, given as by {@link Class#getName}. */
  public boolean matchesType(String className) {
    return type.matches(dotted(className));
  }

  /** Whether it names a method with this name and these fully qualified parameter types. */
  public boolean matchesMethod(String methodName, List<String> types) {
    return name.matches(methodName)
        && parameters.map(expected -> matchParameters(expected, types)).orElse(true);
  }

  @Override
  public String toString() {
    return text;
  }

  private static boolean matchParameters(List<Glob> expected, List<String> types) {
    return expected.size() == types.size()
        && IntStream.range(0, types.size())
            .allMatch(i -> matchesParameter(expected.get(i), dotted(types.get(i))));
  }

  /** A type may be written with or without its package. */
  private static boolean matchesParameter(Glob expected, String type) {
    int dot = type.indexOf('.');
    return expected.matches(type)
        || (dot >= 0 && matchesParameter(expected, type.substring(dot + 1)));
  }

  private static List<Glob> parameters(String list) {
    String erased = list;
    while (erased.matches(".*<[^<>]*>.*")) {
      erased = erased.replaceAll("<[^<>]*>", "");
    }
    return erased.isBlank()
        ? List.of()
        : Stream.of(erased.split(",", -1)).map(MethodPattern::parameter).toList();
  }

  private static Glob parameter(String written) {
    String type = written.strip().replace("...", "[]");
    if (!type.matches(TYPE + "(\\[])*")) {
      throw new IllegalArgumentException(
          Quoting.quote(written.strip())
              + " is not a type; list types alone, as in (String, int), or leave the list out");
    }
    return new Glob(dotted(type));
  }

  /** A nested class may be written with a dot or a dollar sign. */
  private static String dotted(String className) {
    return className.replace('$', '.');
  }
}
