"""Works out how a Word file's text looks: its styles, colours, numbers and symbols."""
