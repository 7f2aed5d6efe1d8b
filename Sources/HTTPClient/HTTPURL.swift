import CCurl

/// An absolute `http` or `https` URL. It is ASCII, so that what is signed is what is sent.
package struct HTTPURL: Sendable {
  package let text: String
  package let path: String
  package let hasQueryOrFragment: Bool

  package init?(_ text: String) {
    let parser = curl_url()
    defer { curl_url_cleanup(parser) }
    func part(_ name: CURLUPart) -> String? {
      var value: UnsafeMutablePointer<CChar>?
      defer { curl_free(value) }
      curl_url_get(parser, name, &value, 0)
      return value.map { String(cString: $0) }
    }
    guard text.allSatisfy(\.isASCII), curl_url_set(parser, CURLUPART_URL, text, 0) == CURLUE_OK,
      ["http", "https"].contains(part(CURLUPART_SCHEME)),
      let whole = part(CURLUPART_URL), let path = part(CURLUPART_PATH)
    else { return nil }
    self.text = whole
    self.path = path
    hasQueryOrFragment = text.utf8.contains(where: "?#".utf8.contains)
  }
}
