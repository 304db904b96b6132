// Runs each operation through the wrapper, and compares every word. The key is public.

// Its delays are for an event-driven simulator, so a lint run leaves them out.
/* verilator timing_off */
module @@{wrapper}_tb;
@@constants

    reg aclk = 0, aresetn = 0;
    reg [11:0] address = 0;
    reg [31:0] written = 0, word;
    reg writing = 0, reading = 0;
    reg [1:0] response;
    wire awready, wready, bvalid, arready, rvalid, irq;
    wire [1:0] bresp, rresp;
    wire [31:0] rdata;
    reg [63:0] s_axis_tdata = 0;
    reg [7:0] s_axis_tkeep = 0;
    reg s_axis_tlast = 0, s_axis_tvalid = 0, m_axis_tready = 0;
    wire [63:0] m_axis_tdata;
    wire [7:0] m_axis_tkeep;
    wire m_axis_tlast, m_axis_tvalid, s_axis_tready;
    reg [31:0] vectors[0:WORDS-1];
    integer cycles = 0;

    @@wrapper wrapper (
        .aclk(aclk), .aresetn(aresetn), .irq(irq),
        .s_axi_awaddr(address), .s_axi_awvalid(writing), .s_axi_awready(awready),
        .s_axi_wdata(written), .s_axi_wstrb(4'hf), .s_axi_wvalid(writing), .s_axi_wready(wready),
        .s_axi_bresp(bresp), .s_axi_bvalid(bvalid), .s_axi_bready(1'b1),
        .s_axi_araddr(address), .s_axi_arvalid(reading), .s_axi_arready(arready),
        .s_axi_rdata(rdata), .s_axi_rresp(rresp), .s_axi_rvalid(rvalid), .s_axi_rready(1'b1)@@streams
    );

    initial begin
        repeat (2 * MOST_CYCLES) #5 aclk = ~aclk;
        $fatal(1, "FAIL: no end after %0d cycles", cycles);
    end
    always @(posedge aclk) cycles <= cycles + 1;

    task check(input holds, input [8*24-1:0] what);
        if (holds !== 1'b1) $fatal(1, "FAIL: %0s, at cycle %0d", what, cycles);
    endtask

    // Signals change and are read at falling edges.
    task access(input is_write, input [11:0] offset, input [31:0] value);
        begin
            {address, written, writing, reading} = {offset, value, is_write, !is_write};
            while (!(is_write ? awready && wready : arready)) @(negedge aclk);
            @(negedge aclk) {writing, reading} = 0;
            while (!(is_write ? bvalid : rvalid)) @(negedge aclk);
            {response, word} = {is_write ? bresp : rresp, rdata};
        end
    endtask

    task transfer(input is_write, input [11:0] offset, input [31:0] value);
        begin
            access(is_write, offset, value);
            check(response == 0, "an access was refused");
        end
    endtask

    task await(input [31:0] flag);
        begin
            word = 0;
            while ((word & flag) == 0) begin
                transfer(0, STATUS, 0);
                check(flag <= DONE || (word & DONE) == 0, "the core ended early");
            end
        end
    endtask

    task start(input [31:0] operation);
        begin
            await(READY);
            transfer(1, START, operation);
            // An earlier error drops input until the core has begun.
            @(negedge aclk);
        end
    endtask

    function [7:0] kept(input integer bytes_left);
        kept = bytes_left < 8 ? ~(8'hff << bytes_left) : 8'hff;
    endfunction

    // The first word is XORed with `change`.
    task send(input integer first, input integer length, input [31:0] change);
        integer at;
        if (HAS_STREAMS != 0) begin
            for (at = 0; 4 * at < length; at = at + 2) begin
                s_axis_tdata = {vectors[first + at + 1], vectors[first + at] ^ (at == 0 ? change : 32'd0)};
                {s_axis_tkeep, s_axis_tlast, s_axis_tvalid} = {kept(length - 4 * at), length - 4 * at <= 8, 1'b1};
                while (s_axis_tready !== 1'b1) @(negedge aclk);
                @(negedge aclk) s_axis_tvalid = 0;
            end
        end else begin
            await(WANTS_LENGTH);
            transfer(1, LENGTH, length);
            for (at = 0; 4 * at < length; at = at + 1) begin
                await(CAN_WRITE);
                transfer(1, DATA, vectors[first + at] ^ (at == 0 ? change : 0));
            end
        end
    endtask

    task receive(input integer first, input integer length);
        integer at, lane;
        if (HAS_STREAMS != 0) begin
            await(CAN_READ);
            for (at = 0; 4 * at < length; at = at + 2) begin
                m_axis_tready = 1;
                while (m_axis_tvalid !== 1'b1) @(negedge aclk);
                check({m_axis_tkeep, m_axis_tlast} == {kept(length - 4 * at), length - 4 * at <= 8}, "the length of the reply");
                for (lane = 0; lane < 8 && m_axis_tkeep[lane]; lane = lane + 1)
                    check(m_axis_tdata[8*lane+:8] == vectors[first + at + lane / 4][8*(lane%4)+:8], "a word of the reply");
                @(negedge aclk) m_axis_tready = 0;
            end
        end else begin
            for (at = 0; 4 * at < length; at = at + 1) begin
                await(CAN_READ);
                transfer(0, DATA, 0);
                check(word == vectors[first + at], "a word of the reply");
            end
        end
    endtask

    task finish(input [31:0] result);
        begin
            transfer(1, IRQ_ENABLE, DONE);
            while (irq !== 1'b1) @(negedge aclk);
            transfer(0, STATUS, 0);
            check((word & DONE) != 0 && word[RESULT_SHIFT+:3] == result[2:0], "the result");
        end
    endtask

    task verify(input [31:0] change, input [31:0] result);
        begin
            start(VERIFY);
            send(PUBLIC_KEY, PUBLIC_KEY_BYTES, 0);
            send(SIGNATURE, SIGNATURE_BYTES, change);
            send(MESSAGE, MESSAGE_BYTES, 0);
            finish(result);
        end
    endtask

    initial begin
@@vectors
        repeat (2) @(negedge aclk);
        aresetn = 1;
        access(1, DATA, 0);
        check(response == 2, "data out of order");
        transfer(0, IDENTITY, 0);
        check(word == OWN_IDENTITY, "the identity");

        if (VERIFIES_ONLY != 0) begin
            start(SIGN);
            finish(BAD_OPERATION);
        end else begin
            start(KEYGEN);
            send(SEED, SEED_BYTES, 0);
            receive(PUBLIC_KEY, PUBLIC_KEY_BYTES);
            receive(SECRET_KEY, SECRET_KEY_BYTES);
            finish(OK);

            start(SIGN);
            send(SECRET_KEY, SECRET_KEY_BYTES, 0);
            send(RANDOMNESS, RANDOMNESS_BYTES, 0);
            send(MESSAGE, MESSAGE_BYTES, 0);
            receive(SIGNATURE, SIGNATURE_BYTES);
            finish(OK);
        end

        verify(0, OK);
        verify(1, INVALID);
        $display("PASS after %0d cycles", cycles);
        $finish;
    end
endmodule
