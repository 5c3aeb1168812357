package dev.weir.internal.cli.formats;

import static java.util.stream.Collectors.joining;

import dev.weir.internal.support.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the patterns of nginx, Apache and Tomcat. Fields get nginx's names, whichever it is. */
final class LogPatterns {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
  private static final Pattern DIRECTIVE =
      Pattern.compile("%[<>!\\d,]*(?:\\{([^}]*)})?[<>]?(\\^\\w\\w|[a-zA-Z%])");

  /** Apache writes milliseconds by several time directives in a row. */
  private static final Pattern TIME_PARTS = Pattern.compile("}t([ .,]?)%\\{(?=[^}]*}t)");

  private static final Pattern QUOTED_PIECE = Pattern.compile("'([^']*)'");
  private static final Pattern SETTING =
      Pattern.compile("(?s)(?:LogFormat\\s+|pattern=)\"(.*)\"(?:\\s+[\\w-]+)?");
  private static final String COMMON = "%h %l %u %t \"%r\" %s %b";
  private static final Map<String, String> NAMED =
      Map.of("common", COMMON, "combined", COMMON + " \"%{Referer}i\" \"%{User-Agent}i\"");
  private static final Map<String, String> BY_LETTER =
      Map.of(
          "a",
          "remote_addr",
          "h",
          "remote_addr",
          "u",
          "remote_user",
          "r",
          "request",
          "m",
          "request_method",
          "U",
          "uri",
          "q",
          "args",
          "s",
          "status",
          "v",
          "server_name",
          "V",
          "host");
  private static final Map<String, String> PREFIXES =
      Map.of(
          "i",
          "http_",
          "o",
          "sent_http_",
          "C",
          "cookie_",
          "c",
          "cookie_",
          "r",
          "attribute_",
          "e",
          "",
          "n",
          "",
          "s",
          "");

  private final List<String> texts = new ArrayList<>(List.of(""));
  private final List<PatternSyntax.Field> fields = new ArrayList<>();

  private LogPatterns() {}

  /** Takes a pattern as it stands in a server's configuration. */
  static PatternSyntax parse(String name, String written) {
    String pattern =
        Escapes.decode(joined(NAMED.getOrDefault(written, written)))
            .replace("&quot;", "\"")
            .replaceAll("\\$(uri|request_uri)\\$is_args\\$(args|query_string)", "\\$request_uri")
            .strip();
    LogPatterns parts = new LogPatterns();
    if (VARIABLE.matcher(pattern).find()) {
      parts.scan(VARIABLE, pattern, parts::addVariable);
    } else {
      String whole =
          TIME_PARTS.matcher(pattern).replaceAll("$1").replace("%U%q", "%{request_uri}e");
      parts.scan(DIRECTIVE, whole, parts::addDirective);
    }
    if (parts.fields.isEmpty()) {
      throw new IllegalArgumentException(
          "--log-format "
              + Quoting.quote(written)
              + " has no field such as $remote_addr or %h."
              + " Put it in single quotes, so that the shell leaves it alone");
    }
    return parts.syntax(name);
  }

  /** nginx takes a pattern as several quoted pieces, and Apache and Tomcat as one. */
  private static String joined(String written) {
    Matcher setting = SETTING.matcher(written.strip());
    if (setting.matches()) {
      return NAMED.getOrDefault(setting.group(1), setting.group(1));
    }
    return written.strip().matches("(?s)(log_format\\s[^']*)?'.*';?")
        ? QUOTED_PIECE.matcher(written).results().map(piece -> piece.group(1)).collect(joining())
        : written;
  }

  private void scan(Pattern form, String pattern, Consumer<MatchResult> add) {
    int at = 0;
    for (MatchResult found : form.matcher(pattern).results().toList()) {
      addText(pattern.substring(at, found.start()));
      add.accept(found);
      at = found.end();
    }
    addText(pattern.substring(at));
  }

  private void addVariable(MatchResult variable) {
    String name = variable.group(variable.group(1) == null ? 2 : 1);
    addField(name, name.equals("time_local") ? 1 : 0);
  }

  private void addDirective(MatchResult directive) {
    String argument = directive.group(1);
    String letter = directive.group(2);
    if (letter.equals("%")) {
      addText("%");
    } else if (letter.equals("t") && argument == null) {
      addText("[");
      addField("time_local", 1);
      addText("]");
    } else if (letter.equals("t")) {
      // strftime's %F and %T have no space, so the pattern shows all that the time has.
      addField("time", (int) argument.chars().filter(c -> c == ' ').count());
    } else if (argument != null && PREFIXES.containsKey(letter)) {
      addField(PREFIXES.get(letter) + argument, 0);
    } else {
      addField(BY_LETTER.getOrDefault(letter, "%" + letter), 0);
    }
  }

  private void addText(String text) {
    texts.set(fields.size(), texts.get(fields.size()) + text);
  }

  private void addField(String name, int spaces) {
    int last = fields.size() - 1;
    if (last >= 0 && texts.get(last + 1).isEmpty() && !name.endsWith("uri")) {
      // Nothing tells the two apart, so they are one field.
      fields.set(last, new PatternSyntax.Field(fields.get(last).name() + "+" + name, spaces, ""));
    } else {
      fields.add(new PatternSyntax.Field(name, name.equals("request") ? 2 : spaces, ""));
      texts.add("");
    }
  }

  private PatternSyntax syntax(String name) {
    List<PatternSyntax.Field> ended = new ArrayList<>();
    for (PatternSyntax.Field field : fields) {
      ended.add(new PatternSyntax.Field(field.name(), field.spaces(), texts.get(ended.size() + 1)));
    }
    return new PatternSyntax(name, texts.get(0), ended);
  }
}
