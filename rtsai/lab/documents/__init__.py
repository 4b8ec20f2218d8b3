"""Our documents as files: telling them apart, checking them and drawing their trees."""
