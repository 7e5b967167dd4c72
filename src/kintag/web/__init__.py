"""The pages that Kintag serves. They present the library's work and hold no logic of their own."""
