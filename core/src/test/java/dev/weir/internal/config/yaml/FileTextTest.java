package dev.weir.internal.config.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.config.Configuration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileTextTest {
  private static final String TEXT = "limits:\n  café: {}\n";

  @ParameterizedTest
  @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
  void everyUnicodeEncodingThatEditorsSaveGivesTheSameText(String charset, boolean mark)
      throws IOException {
    assertThat(read(((mark ? "\ufeff" : "") + TEXT).getBytes(charset))).isEqualTo(TEXT);
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, café", "windows-1251, вход", "ISO-8859-2, łódź", "Shift_JIS, 検索"})
  void aFileInACodePageIsRefused(String charset, String name) {
    assertThatThrownBy(() -> read(("limits:\n  " + name + ": {}").getBytes(charset)))
        .isInstanceOf(RulesException.class)
        .hasMessage("weir.yaml: is not Unicode text; save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource({"UTF-16LE, false", "UTF-16BE, false", "UTF-32LE, true", "UTF-32BE, false"})
  void aFileWithWideCharactersThatAreNotRecognisedIsRefused(String charset, boolean mark)
      throws IOException {
    String text = read(((mark ? "\ufeff" : "") + "limits: {}\n").getBytes(charset));

    assertThatThrownBy(() -> Configuration.parse(new FileText("weir.yaml", text), Map.of()))
        .hasMessage("weir.yaml:1: character U+0000 is not allowed; save the file as UTF-8");
  }

  @Test
  void lineEndsAndPastedSpacesBecomePlain() throws IOException {
    assertThat(read("limits:\r\n\u00a0\u00a0café: {}\r".getBytes("UTF-8"))).isEqualTo(TEXT);
  }

  /** A tilde is a no-break space. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ~~password:~"a~b~"~#~😀                  | `  password: "a~b~" # 😀`
      {😀: x,~Secret:~'~a', user: a~b}         | {😀: x, Secret: '~a', user: a~b}
      sentinelPassword: "a~b"                  | sentinelPassword: "a~b"
      redis: ["redis://:a~b@h~", ":c~d@h"]     | redis: ["redis://:a~b@h ", ":c~d@h"]
      redis: "redis://:a~b@h,~redis://:c~d@i"  | redis: "redis://:a~b@h, redis://:c~d@i"
      {http: "POST~/a~", rate: '5~per~min'}    | {http: "POST /a ", rate: '5 per min'}
      password:~"unclosed                      | password: "unclosed
      """)
  void onlyCredentialsKeepTheirNoBreakSpaces(String saved, String text) throws IOException {
    assertThat(read(saved.replace('~', '\u00a0').getBytes("UTF-8")))
        .isEqualTo(text.replace('~', '\u00a0'));
  }

  @Test
  void aFileThatCannotBeReadIsNamed(@TempDir Path folder) {
    Path missing = folder.resolve("weir.yaml");

    assertThatThrownBy(() -> FileText.read(missing))
        .hasMessageStartingWith(missing + ": no such file");
    assertThatThrownBy(() -> FileText.read(folder))
        .isInstanceOf(RulesException.class)
        .hasMessageStartingWith(folder + ": ");
  }

  @Test
  void aHugeFileIsRefused() {
    assertThatThrownBy(() -> read(new byte[FileText.MAX_BYTES + 1]))
        .hasMessageStartingWith("weir.yaml: is larger than 1 MiB");
  }

  private static String read(byte[] bytes) throws IOException {
    return FileText.read("weir.yaml", new ByteArrayInputStream(bytes)).text();
  }
}
