package dev.weir.internal.rules.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways in which an application may make text of a body's bytes. */
final class Charsets {
  private static final String ASCII =
      IntStream.range(0, 0x80).mapToObj(Character::toString).collect(Collectors.joining());

  private Charsets() {}

  /**
   * An application may honour the declared charset or insist on UTF-8. If both make sense, both
   * values count, so that declaring other charsets does not make other keys.
   */
  static List<String> inEither(Charset declared, Function<Charset, List<String>> reader) {
    List<String> usual = reader.apply(UTF_8);
    if (declared.equals(UTF_8)) {
      return usual;
    }
    List<String> values = new ArrayList<>(reader.apply(declared));
    usual.stream().filter(value -> value.indexOf('\ufffd') < 0).forEach(values::add);
    return values;
  }

  /** Whether ASCII is itself in it, which is not so in UTF-16 or EBCDIC. */
  static boolean keepsAscii(Charset charset) {
    return charset.equals(UTF_8) || new String(ASCII.getBytes(ISO_8859_1), charset).equals(ASCII);
  }

  /**
   * Whether the bytes have the shape of UTF-8 but break its rules, as the two bytes C1 A1 for "a"
   * do. Jackson reads a character there, and the JDK reads none.
   */
  static boolean isLaxUtf8(byte[] bytes) {
    int toFollow = 0;
    boolean ascii = true;
    for (byte next : bytes) {
      int leadingOnes = Integer.numberOfLeadingZeros(~next & 0xff) - 24;
      if ((leadingOnes == 1) != (toFollow > 0)) {
        return false;
      }
      toFollow = toFollow > 0 ? toFollow - 1 : Math.max(0, leadingOnes - 1);
      ascii &= leadingOnes == 0;
    }
    return !ascii && !isUtf8(bytes);
  }

  private static boolean isUtf8(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer unread = ByteBuffer.wrap(bytes);
    CharBuffer discarded = CharBuffer.allocate(512);
    CoderResult result = CoderResult.OVERFLOW;
    while (result.isOverflow()) {
      result = decoder.decode(unread, discarded.clear(), true);
    }
    return !result.isError();
  }
}
