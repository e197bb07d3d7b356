"""Word-BiGRU (Gonçalves, Cortez and Moro): Conv1D over words, a BiGRU over sentences."""
