SqlNode sample(SqlNode table) : { SqlForm sample; String unit = "ROWS"; }
{
    (
        <IDENTIFIER> { unit = at(token, "RESERVOIR") ? unit : "PERCENT"; }
        <LPAREN> sample = sampleSize(table, unit) <RPAREN>
    |   <LPAREN> sample = sampleSize(table, unit) <RPAREN>
    |   sample = sampleSize(table, unit)
        [ <LPAREN> <IDENTIFIER> [ <COMMA> { refuse(token, "The seed of a sample"); } ] <RPAREN> ]
    )
    [ ${w("REPEATABLE")} { refuse(token, "The seed of a sample"); } ]
    { return sample; }
}

SqlForm sampleSize(SqlNode table, String unit) : { SqlNode amount; }
{
    amount = UnsignedNumericLiteral()
    [ ( <PERCENT_REMAINDER> | ${w("PERCENT")} ) { unit = "PERCENT"; } | rows() { unit = "ROWS"; } ]
    { return named(Form.SAMPLE, unit, table, amount); }
}

/** DuckDB's {@code PIVOT t ON key USING sum(x) GROUP BY y}. */
SqlForm pivotQuery() : { SqlForm pivot; SqlForm clause = form(Form.ON); SqlNode table; }
{
    table = joinedTable() <ON> pivotKey(clause) ( <COMMA> pivotKey(clause) )*
    { pivot = form(Form.PIVOT, table).with(clause); }
    [ <USING> clause = selectItems(Form.USING) { pivot.with(clause); } ]
    pivotGroups(pivot)
    { return pivot; }
}

/** The standard's {@code t PIVOT (sum(x) FOR key IN (1, 2))}. */
SqlForm pivotClause(SqlNode table) : { SqlForm pivot; SqlForm clause; }
{
    <LPAREN> clause = selectItems(Form.USING) { pivot = form(Form.PIVOT, table).with(clause); clause = form(Form.ON); }
    ${w("FOR")} ( pivotKey(clause) )+ { pivot.with(clause); }
    pivotGroups(pivot) <RPAREN>
    { return pivot; }
}

void pivotKey(SqlForm keys) : { SqlForm key; SqlNode e; }
{
    e = otherOperation() { key = form(Form.IN, e); }
    [ <IN> <LPAREN> selectItem(key) ( <COMMA> selectItem(key) )* <RPAREN> ]
    { keys.add(key); }
}

void pivotGroups(SqlForm pivot) : { SqlForm clause; }
{
    [ <GROUP> <IDENTIFIER> clause = selectItems(Form.GROUP_BY) { pivot.with(clause); } ]
}

SqlForm unpivotQuery() : { SqlForm columns; SqlNode table; String name = "name"; String value = "value"; }
{
    table = joinedTable() <ON> columns = selectItems(Form.ON)
    [ ${w("INTO NAME")} name = nameOrText() ( ${w("VALUE")} | ${w("VALUES")} ) value = nameOrText() ]
    { return form(Form.UNPIVOT, table).with(columns).with(identifiers(Form.COLUMNS, Arrays.asList(name, value))); }
}

SqlForm unpivotClause(SqlNode table) : { SqlForm unpivot = form(Form.UNPIVOT, table); SqlForm columns; String name; String value; }
{
    [ ${w("INCLUDE NULLS")} { unpivot.with(Form.ALL); } | ${w("EXCLUDE NULLS")} ]
    <LPAREN> value = name() ${w("FOR")} name = name() <IN> <LPAREN> columns = selectItems(Form.ON) <RPAREN> <RPAREN>
    { return unpivot.with(columns).with(identifiers(Form.COLUMNS, Arrays.asList(name, value))); }
}

SqlForm selectItems(Form kind) : { SqlForm list = form(kind); }
{
    selectItem(list) ( <COMMA> selectItem(list) )* { return list; }
}
