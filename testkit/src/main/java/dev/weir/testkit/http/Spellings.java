package dev.weir.testkit.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.charset.Charset;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Requests that some host may read as giving {@code user} a certain value. Many also carry a decoy:
 * a value that is new each time, and so would be a new budget if Weir counted it instead.
 */
final class Spellings {
  static final String FORM = "application/x-www-form-urlencoded";
  static final String MULTIPART = "multipart/form-data; boundary=cut";

  private static final String JSON = "application/json";

  private final Random random;
  private int decoys;

  Spellings(long seed) {
    random = new Random(seed);
  }

  /** The request that an ordinary client sends. */
  static RawRequest ordinary(String source, String value) {
    String to = "/" + source;
    return switch (source) {
      case "query" -> RawRequest.get(to + "?a=b&user=" + value);
      case "header" -> RawRequest.get(to, "X-User: " + value);
      case "cookie" -> RawRequest.get(to, "Cookie: a={\"b\":1,\"c\":2}; d; user=" + value);
      case "path" -> RawRequest.get(to + "/" + value);
      case "form" -> RawRequest.post(to, FORM, "a=b&user=" + value);
      case "multipart" -> RawRequest.post(to, MULTIPART, parts(part("name=\"user\"", value)));
      case "json" -> RawRequest.post(to, JSON, "{\"user\":\"" + value + "\"}");
      default -> throw new IllegalArgumentException(source);
    };
  }

  RawRequest odd(String source, String value) {
    String to = "/" + source;
    return switch (source) {
      case "query" -> RawRequest.get(to + "?" + query("user", value));
      case "header" -> RawRequest.get(to, among("\r\n", header(value), header(decoy())));
      case "cookie" -> RawRequest.get(to, "Cookie: " + cookies(value));
      case "path" -> RawRequest.get(to + "/" + segments(value));
      case "form" -> form(to, value);
      case "multipart" -> multipart(to, value);
      case "json" -> json(to, value);
      default -> throw new IllegalArgumentException(source);
    };
  }

  String query(String name, String value) {
    String pair =
        rarely("=", "==", "&", ";", "+", "?", "a=b;", "!", "%")
            + name(name)
            + "="
            + escaped(value)
            + rarely("+", "%20", "%00", "%", "%+9", ";" + decoy(), "#" + decoy(), "=", "&");
    return among("&", pair, name + "=" + decoy());
  }

  static String part(String disposition, String value) {
    return "--cut\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + value + "\r\n";
  }

  static String parts(String parts) {
    return parts + "--cut--\r\n";
  }

  private String name(String name) {
    String capitalized = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    String wide = "%%u%04x".formatted((int) name.charAt(0)) + name.substring(1);
    return usually(escaped(name), name + "%5B%5D", capitalized, wide);
  }

  private String header(String value) {
    return any("X-User:", "x-user:", "X-USER:", "X_User:", "X-User :")
        + any("", " ", "\t", "  ", "\r\n ")
        + value
        + rarely(" ", "\t", ",", "\r\n ", "\u000b");
  }

  private String cookies(String value) {
    String quote = rarely("\"", "\"", "%22", "'");
    String cookie =
        rarely(",", "$Version=1; ", "$Version=1, ", "a=b, ", "a=b ", "a=\"b\"", "a=\"b; ", "$")
            + usually("user=", "user =", "user= ", "User=", "%75ser=")
            + (quote + escaped(value) + quote)
            + rarely("=", "=" + decoy(), " " + decoy(), "," + decoy(), "\"" + decoy(), "\\", ";");
    return among(any("; ", ";", ", ", "\r\nCookie: "), cookie, "user=" + decoy());
  }

  private String segments(String value) {
    return rarely("/", "./", ";a/", decoy() + "/../", decoy() + "/%2e%2e/", "%20")
        + escaped(value)
        + rarely("/", ";" + decoy(), "%3B" + decoy(), "%2F", "/../" + decoy(), "%20", "/.");
  }

  private RawRequest form(String to, String value) {
    String blank = any("", " ", "\t", "\r\n", "\u0001");
    String pair = blank + name("user") + "=" + escaped(value) + rarely(" ", "\n", "\0", "+", "%+9");
    String body = among("&", pair, "user=" + decoy());
    String target = to + rarely("?user=" + decoy(), "?=user=" + value);
    if (random.nextInt(4) > 0) {
      String type =
          usually(FORM, FORM + "; charset=ISO-8859-1", FORM + "x", "text/plain; a=" + FORM);
      return RawRequest.post(target, type, body);
    }
    String charset = any("UTF-16BE", "UTF-16LE", "IBM037");
    String hidden = encoded("user=" + value + "&a=", charset) + "&user=" + decoy() + "&b";
    return RawRequest.post(target, FORM + declaration(charset), hidden);
  }

  private RawRequest multipart(String to, String value) {
    String name =
        any(
            "name=\"user\"",
            "name=user",
            "NAME=\"user\"",
            "name = \"user\"",
            "name=\" user\"",
            "name=\"us\\er\"",
            "name=\"a\"; name=\"user\"",
            "name=\"user\"; name=\"a\"",
            "name*=UTF-8''%75ser",
            "name=\"=?UTF-8?Q?user?=\"",
            "a=b;\r\n name=\"user\"",
            "name=\"user\"; filename=\"a\"",
            "name=\"user\"\r\nContent-Type: text/plain",
            "name=\"user\"\r\nContent-Transfer-Encoding: quoted-printable");
    String body = parts(among("", part(name, value), part("name=\"user\"", decoy())));
    return RawRequest.post(
        to + rarely("?user=" + decoy()),
        usually(
            MULTIPART,
            "Multipart/Form-Data; boundary=\"cut\"",
            "multipart/mixed; boundary=cut",
            MULTIPART + "; boundary=other"),
        usually(body, "preamble\r\n" + body, body.replace("\r\n", "\n"), body + body));
  }

  private RawRequest json(String to, String value) {
    IntFunction<String> escape =
        random.nextBoolean()
            ? "\\u%04x"::formatted
            : c -> "" + (char) (0xc0 | (c >> 6)) + (char) (0x80 | (c & 0x3f));
    String name = usually("user", "USER", mixed("user", escape));
    String field = "\"" + name + "\" : \"" + mixed(value, escape) + "\"";
    String body =
        rarely(" ", "\u00ef\u00bb\u00bf", "/**/")
            + ("{" + among(",", field, "\"user\":\"" + decoy() + "\"") + "}")
            + rarely("\n", "{\"user\":\"" + decoy() + "\"}", "]");
    String charset = usually("UTF-8", "UTF-16LE", "UTF-16", "ISO-8859-1", "US-ASCII", "IBM037");
    return RawRequest.post(
        to,
        usually(JSON, "application/a+json", "text/plain") + declaration(charset),
        charset.equals("UTF-8") || random.nextBoolean() ? body : encoded(body, charset));
  }

  private String declaration(String charset) {
    return any(
            "; charset=%s",
            ";charset=\"%s\"",
            "; charset = %s",
            "; charset='%s'",
            "; charset=%s; charset=UTF-8",
            "; charset=%s; a=\"; charset=UTF-8\"")
        .replace("%s", charset);
  }

  private static String encoded(String text, String charset) {
    return new String(text.getBytes(Charset.forName(charset)), ISO_8859_1);
  }

  private String escaped(String text) {
    return mixed(text, any("%%%02x", "%%%02X")::formatted);
  }

  private String mixed(String text, IntFunction<String> escape) {
    return text.chars()
        .mapToObj(c -> random.nextInt(5) == 0 ? escape.apply(c) : Character.toString(c))
        .collect(Collectors.joining());
  }

  /** The real one alone, or before or after the decoy. */
  private String among(String separator, String real, String decoy) {
    return any(real, real, real + separator + decoy, decoy + separator + real);
  }

  private String decoy() {
    return "x" + random.nextInt(1_000_000) + "n" + decoys++;
  }

  private String rarely(String... oddities) {
    return usually("", oddities);
  }

  private String usually(String usual, String... oddities) {
    return random.nextInt(5) < 3 ? usual : any(oddities);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
