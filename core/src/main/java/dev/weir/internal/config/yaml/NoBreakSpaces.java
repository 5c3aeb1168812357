package dev.weir.internal.config.yaml;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.ScalarToken;
import org.yaml.snakeyaml.tokens.Token;

/**
 * Text pasted from a web page has no-break spaces where its writer typed spaces: in the
 * indentation, in rates and in routes. Only in credentials is one meant.
 */
final class NoBreakSpaces {
  private static final char NO_BREAK = '\u00a0';

  /** The keys of a rules file and of a Redisson file whose values are credentials. */
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i)secret|user|\\w*(username|password)");

  /** The keys whose values are URLs, with credentials before an {@code @}. */
  private static final Pattern URLS = Pattern.compile("(?i)redis|\\w*address(es)?");

  private static final Pattern BEFORE_URL = Pattern.compile("(?<!\u00a0)\u00a0++(?=\\w++://)");

  private NoBreakSpaces() {}

  /** The YAML with plain spaces in their place, but for those in credentials. */
  static String replace(String yaml) {
    if (yaml.indexOf(NO_BREAK) < 0) {
      return yaml;
    }
    String plain = yaml.replace(NO_BREAK, ' ');
    // The scanner counts code points.
    int[] written = yaml.codePoints().toArray();
    int[] result = plain.codePoints().toArray();
    try {
      Scanner tokens = new ScannerImpl(new StreamReader(plain), new LoaderOptions());
      String key = "";
      for (boolean atKey = false; !tokens.checkToken(Token.ID.StreamEnd); ) {
        Token token = tokens.getToken();
        if (token instanceof ScalarToken scalar && atKey) {
          key = scalar.getValue();
        } else if (token instanceof ScalarToken && isOnOneLine(token)) {
          int start = token.getStartMark().getIndex();
          String value = new String(written, start, token.getEndMark().getIndex() - start);
          int[] kept = credentials(key, value).codePoints().toArray();
          System.arraycopy(kept, 0, result, start, kept.length);
        }
        atKey = token.getTokenId() == Token.ID.Key;
      }
    } catch (YAMLException reportedByTheParser) {
      return plain;
    }
    return new String(result, 0, result.length);
  }

  /** The start of a value that stays as it was written. */
  private static String credentials(String key, String value) {
    if (URLS.matcher(key).matches()) {
      return BEFORE_URL
          .matcher(value.substring(0, value.lastIndexOf('@') + 1))
          .replaceAll(spaces -> spaces.group().replace(NO_BREAK, ' '));
    }
    return CREDENTIAL.matcher(key).matches() ? value : "";
  }

  private static boolean isOnOneLine(Token token) {
    return token.getStartMark().getLine() == token.getEndMark().getLine();
  }
}
