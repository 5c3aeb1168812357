package dev.weir.internal.cli.replay;

import dev.weir.internal.rules.request.Hosts;
import dev.weir.internal.rules.request.IpAddress;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code peer ident user [time] "request" status bytes}, and then up to three quoted fields,
 * as the combined format and nginx's usual one have. A virtual host may come first.
 */
final class LineParser {
  private static final List<String> HEADERS = List.of("referer", "user-agent", "x-forwarded-for");

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d/MMM/yyyy:HH:mm:ss[.SSS] Z", Locale.US);

  /** Many lines in a row have one time, and to parse it is the dearest step. */
  private String lastStamp = "";

  private long lastTime;

  /** Gives null for a line that is not of this form, or whose request is not HTTP. */
  @Nullable Entry parse(String line, long order) {
    int stampEnd = line.indexOf("] \"");
    int stampStart = stampEnd < 0 ? -1 : line.lastIndexOf(" [", stampEnd);
    int requestEnd = stampStart < 0 ? -1 : closingQuote(line, stampEnd + 3);
    if (requestEnd < 0 || !readTime(line, stampStart + 2, stampEnd)) {
      return null;
    }
    int methodEnd = line.indexOf(' ', stampEnd + 3);
    int status = status(line, requestEnd + 2);
    int peerStart = peerStart(line);
    int peerEnd = line.indexOf(' ', peerStart);
    int identEnd = line.indexOf(' ', peerEnd + 1);
    if (status < 0 || methodEnd > requestEnd || identEnd >= stampStart) {
      return null;
    }
    int version = line.lastIndexOf(" HTTP/", requestEnd);
    String method = line.substring(stampEnd + 3, methodEnd);
    String target =
        unescape(line.substring(methodEnd + 1, version > methodEnd ? version : requestEnd));
    if (!isToken(method)
        || !(target.startsWith("/") || target.contains("://") || target.equals("*"))) {
      return null;
    }
    String user = line.substring(identEnd + 1, stampStart);
    return new Entry(
        lastTime,
        order,
        line.length(),
        peerStart == 0 ? null : line.substring(0, peerStart - 1),
        line.substring(peerStart, peerEnd),
        user.equals("-") || user.equals("\"\"") ? null : unescape(user),
        method,
        target,
        status,
        line.substring(requestEnd + 1));
  }

  private boolean readTime(String line, int start, int end) {
    if (end - start == lastStamp.length() && end > start && line.startsWith(lastStamp, start)) {
      return true;
    }
    String stamp = line.substring(start, Math.max(start, end));
    try {
      DateTimeFormatter form = stamp.contains("T") ? DateTimeFormatter.ISO_OFFSET_DATE_TIME : TIME;
      OffsetDateTime time = OffsetDateTime.parse(stamp, form);
      if (time.getYear() < 1971 || time.getYear() > 9999) {
        return false;
      }
      lastTime = time.toInstant().toEpochMilli();
      lastStamp = stamp;
      return true;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  private static int peerStart(String line) {
    int second = line.indexOf(' ') + 1;
    if (line.startsWith("- ", second)) {
      return 0;
    }
    return IpAddress.parse(line.substring(second, line.indexOf(' ', second))) == null ? 0 : second;
  }

  private static int status(String line, int start) {
    int status = 0;
    for (int i = start; i < start + 3; i++) {
      int digit = i < line.length() ? line.charAt(i) - '0' : -1;
      if (digit < 0 || digit > 9) {
        return -1;
      }
      status = 10 * status + digit;
    }
    return status;
  }

  /** Whether a line can have a header of this name. */
  static boolean canHave(String header) {
    return header.equalsIgnoreCase(Hosts.HEADER)
        || HEADERS.contains(header.toLowerCase(Locale.ROOT));
  }

  /** A header from the quoted fields that follow the request. */
  static List<String> header(String rest, String name) {
    int wanted = HEADERS.size() - 1;
    while (wanted >= 0 && !HEADERS.get(wanted).equalsIgnoreCase(name)) {
      wanted--;
    }
    for (int field = 0, end = 0; field <= wanted; field++) {
      int start = rest.indexOf('"', end) + 1;
      end = start == 0 ? 0 : closingQuote(rest, start) + 1;
      if (end == 0) {
        break;
      }
      if (field == wanted && !rest.startsWith("-\"", start)) {
        return List.of(unescape(rest.substring(start, end - 1)));
      }
    }
    return List.of();
  }

  private static int closingQuote(String line, int from) {
    for (int at = line.indexOf('"', from); at >= 0; at = line.indexOf('"', at + 1)) {
      int backslashes = 0;
      while (line.charAt(at - 1 - backslashes) == '\\') {
        backslashes++;
      }
      if (backslashes % 2 == 0) {
        return at;
      }
    }
    return -1;
  }

  /** Other escapes stay as they are, which still tells one key from another. */
  private static String unescape(String text) {
    return text.indexOf('\\') < 0 ? text : text.replace("\\x22", "\"").replace("\\\"", "\"");
  }

  private static boolean isToken(String method) {
    for (int i = 0; i < method.length(); i++) {
      if (!Character.isLetter(method.charAt(i)) && method.charAt(i) != '-') {
        return false;
      }
    }
    return !method.isEmpty();
  }
}
