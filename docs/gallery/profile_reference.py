"""Write the profile reference and the JSON Schema again, after a field has changed."""

from pathlib import Path

from einkpipe.profiles.schema import reference, schema_text

DOCS = Path(__file__).parents[1]

if __name__ == "__main__":
    (DOCS / "profile-reference.md").write_text(reference(), "utf-8")
    (DOCS / "profile.schema.json").write_text(schema_text(), "utf-8")
